/** The words, numbers and dates of the client's language. */

/** @import { Portal } from "./types.js" */

/** @type {Portal | undefined} */
let current;

/** @param {Portal} portal */
export function speak(portal) {
  current = portal;
  document.documentElement.lang = portal.language;
}

export const language = () => current?.language;

/**
 * @param {string} name a key of `PHRASES` in chalicelib/locales/portal.py
 * @param {Record<string, string | number>} values `count` also picks the plural form
 */
export function t(name, values = {}) {
  const wording = current?.strings[name] ?? "";
  const category = () => new Intl.PluralRules(language()).select(Number(values.count));
  const text = typeof wording === "string" ? wording : (wording[category()] ?? wording.other);
  return text.replace(/{(\w+)}/g, (_, key) => `${values[key] ?? current?.sender.name}`);
}

/** @param {string} day `YYYY-MM-DD` */
export function formatDay(day) {
  return new Date(day).toLocaleDateString(language(), { dateStyle: "long", timeZone: "UTC" });
}

/** @param {number} number */
export function formatNumber(number) {
  return number.toLocaleString(language(), { useGrouping: false, maximumFractionDigits: 20 });
}

/** @param {number} bytes */
export function formatSize(bytes) {
  const power = [3, 2].find((exponent) => bytes >= 1000 ** exponent) ?? 1;
  const unit = ["kilobyte", "megabyte", "gigabyte"][power - 1];
  const amount = bytes && Math.max(bytes / 1000 ** power, 0.1);
  return amount.toLocaleString(language(), { style: "unit", unit, maximumFractionDigits: 1 });
}

/**
 * Tells a screen reader what just happened to something.
 * @type {(subject: string, news: string) => void}
 */
export function announce(subject, news) {
  document.getElementById("news")?.replaceChildren(`${subject}: ${news}`);
}
