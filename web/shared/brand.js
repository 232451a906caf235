/** Turns any brand colour into shades that text stays readable on and in. */

/** @typedef {number[]} Rgb */

const BLACK = [0, 0, 0];
const WHITE = [255, 255, 255];

// Against pure white or black. It is above WCAG's 4.5 so that 4.5 also holds on tinted surfaces.
const CONTRAST_IN_LIGHT = 5.6;
const CONTRAST_IN_DARK = 8.5;

/**
 * Sets the accent of everything inside `element`; without a colour, Handin's own comes back.
 * @param {string | null} colour `#RRGGBB`
 * @param {HTMLElement} element the root, or an element of class `branded`
 */
export function applyBrand(colour, element = document.documentElement) {
  const shades = colour ? readableShades(colour) : { light: "", dark: "" };
  element.style.setProperty("--brand-light", shades.light);
  element.style.setProperty("--brand-dark", shades.dark);
}

/**
 * The nearest shade of `colour` for each theme. One that is readable already stays as it is.
 * @param {string} colour `#RRGGBB`
 */
export function readableShades(colour) {
  const rgb = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
  return {
    light: firstReadable(rgb, darker, (shade) => contrast(shade, WHITE) >= CONTRAST_IN_LIGHT),
    dark: firstReadable(rgb, lighter, (shade) => contrast(shade, BLACK) >= CONTRAST_IN_DARK),
  };
}

// Scaling keeps a colour vivid, where mixing in white would wash it out.
const darker = (/** @type {number} */ channel) => Math.floor(channel * 0.98);
const lighter = (/** @type {number} */ channel) => Math.min(255, Math.ceil(channel * 1.02 + 1));

/** @type {(colour: Rgb, step: (channel: number) => number, isReadable: (shade: Rgb) => boolean) => string} */
function firstReadable(colour, step, isReadable) {
  return isReadable(colour)
    ? `rgb(${colour.join(" ")})`
    : firstReadable(colour.map(step), step, isReadable);
}

/** @type {(one: Rgb, other: Rgb) => number} */
function contrast(one, other) {
  const ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

/** @param {Rgb} colour */
function luminance(colour) {
  const [red, green, blue] = colour
    .map((channel) => channel / 255)
    .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}
