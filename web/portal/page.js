/** Puts the page together. Answers outlive it, so that redrawing it loses no work. */

import { applyBrand } from "../shared/brand.js";
import { fill, h } from "../shared/dom.js";
import { Answer } from "./answer.js";
import { call, connection, persist, request } from "./api.js";
import { card } from "./card.js";
import { finishCard, thanks } from "./finish.js";
import { deadLink, footer, header, introduction } from "./frame.js";
import { remember } from "./memory.js";
import { progress } from "./progress.js";
import { speak, t } from "./text.js";

/** @import { Refusal } from "./api.js" */
/** @import { Item, Portal } from "./types.js" */

const root = /** @type {HTMLElement} */ (document.getElementById("page"));
/** Ends the listeners of what was drawn last. */
let drawing = new AbortController();

/** @type {Answer[]} */
export let answers = [];

/** @param {Portal} portal */
export function open(portal) {
  answers = portal.items.map((item) => new Answer(item));
  draw(portal, portal.status === "completed" && !answers.some((answer) => answer.isChanged));
}

/** @param {Refusal} refusal */
export function close(refusal) {
  answers = [];
  drawing.abort();
  fill(root, deadLink(refusal.reply));
  root.querySelector("h1")?.focus();
}

/** @type {(portal: Portal, isFinished: boolean) => void} */
function draw(portal, isFinished) {
  drawing.abort();
  drawing = new AbortController();
  speak(portal);
  applyBrand(portal.sender.accent_color);
  document.title = `${portal.project_name} · ${portal.sender.name}`;
  const main = isFinished ? thanks(portal, () => turnTo(portal, false)) : form(portal);
  const top = header(portal, (language) => switchLanguage(language, isFinished));
  fill(root, top, main, footer(portal.sender));
}

/** @type {(portal: Portal, isFinished: boolean) => void} */
function turnTo(portal, isFinished) {
  draw(portal, isFinished);
  scrollTo({ top: 0, behavior: "instant" });
  root.querySelector("h1")?.focus();
}

/** @param {Portal} portal */
function form(portal) {
  const { signal } = drawing;
  const cards = answers.map((answer, index) => card(answer, index + 1));
  const ending = finishCard(answers, reload);
  const bar = progress(answers, ending.element);
  const warning = h("p", { class: "notice warn toast", role: "status" });
  const refreshAll = () => {
    for (const part of [...cards, ending, bar]) part.refresh();
    fill(warning, connection.lost && t("offline"));
  };
  for (const [index, answer] of answers.entries()) {
    const refresh = () => {
      for (const part of [cards[index], ending, bar]) part.refresh(answer);
    };
    answer.addEventListener("change", refresh, { signal });
  }
  connection.addEventListener("change", refreshAll, { signal });
  refreshAll();
  const items = h(
    "div",
    { class: "items" },
    [...cards, ending].map((part) => part.element),
  );

  return h("main", { class: "form" }, introduction(portal), bar.element, items, warning);
}

/** @param {boolean} isFinished */
async function reload(isFinished) {
  /** @type {Portal} */
  const portal = await call("GET", "");
  const isSameForm = outline(portal.items) === outline(answers.map((answer) => answer.item));
  adopt(portal.items);
  if (isFinished || !isSameForm) turnTo(portal, isFinished);
  return answers;
}

/** @type {(items: Item[]) => string} */
const outline = (items) =>
  JSON.stringify(
    items.map(({ key, type, label, options, schema }) => [key, type, label, options, schema]),
  );

/** @param {Item[]} items as the server now has them; the sender may have changed the list */
function adopt(items) {
  answers = items.map((item) => {
    const known = answers.find((old) => old.item.key === item.key && old.item.type === item.type);
    if (!known) return new Answer(item);
    known.faults = [];
    known.update(item);
    return known;
  });
}

/** @type {(language: string, isFinished: boolean) => Promise<void>} */
async function switchLanguage(language, isFinished) {
  await Promise.all(answers.map((answer) => answer.save()));
  const portal = await persist(() => request("GET", "", { language }));
  remember("language", language);
  adopt(portal.items);
  draw(portal, isFinished);
  document.getElementById("language")?.focus();
}
