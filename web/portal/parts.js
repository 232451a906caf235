/** The small pieces that controls are made of. */

import { fill, h, icon, uniqueId } from "../shared/dom.js";
import { same } from "./answer.js";
import { t } from "./text.js";

/** @import { Control, Json, Option } from "./types.js" */

const MOST_RADIOS = 8;

export const ICONS = {
  add: "M12 5v14M5 12h14",
  calendar: "M4 6h16v14H4zM4 11h16M8 3v4m8-4v4",
  close: "M6 6l12 12M18 6 6 18",
  down: "M12 5v14m-6-6 6 6 6-6",
  download: "M12 4v11m-5-4 5 5 5-5M5 20h14",
  letter: "M3 5h18v14H3zM3 7l9 6 9-6",
  lock: "M5 11h14v10H5zm3 0V7a4 4 0 0 1 8 0v4",
  tick: "m5 13 4 4L19 7",
  upload: "M12 16V4M7 9l5-5 5 5M4 15v5h16v-5",
};

/** @type {(kind: string, onclick: () => unknown, ...label: (Node | string)[]) => HTMLButtonElement} */
export const button = (kind, onclick, ...label) =>
  h("button", { type: "button", class: kind, onclick }, label);

/** @type {(outline: string, label: string, onclick: () => unknown) => HTMLButtonElement} */
export const iconButton = (outline, label, onclick) =>
  h(
    "button",
    { type: "button", class: "tool", "aria-label": label, title: label, onclick },
    icon(outline),
  );

/** @type {(element: Element) => HTMLElement | null} */
export function firstInput(element) {
  const inputs = "input:not([type=color], [type=hidden]), textarea, select";
  return element.closest(inputs) ?? element.querySelector(inputs);
}

/**
 * @param {"input" | "textarea"} tag
 * @param {Json} value
 * @param {Record<string, string | number | boolean | undefined>} attributes
 */
export function textBox(tag, value, attributes = {}) {
  const element = h(tag, attributes);
  element.value = value ?? "";
  return { element, read: () => (element.value.trim() ? element.value : undefined) };
}

/** @type {(options: Option[], value: Json) => Control} */
export function dropDown(options, value) {
  const element = h(
    "select",
    {},
    h("option", {}, t("choose")),
    options.map((option) => h("option", { selected: same(option.value, value) }, option.label)),
  );
  return { element, read: () => options[element.selectedIndex - 1]?.value };
}

/** @type {(type: "radio" | "checkbox", options: Option[], values: Json[]) => Control} */
function tiles(type, options, values) {
  const name = uniqueId();
  const isChosen = (/** @type {Option} */ option) => values.some((one) => same(one, option.value));
  const inputs = options.map((option) => h("input", { type, name, checked: isChosen(option) }));
  const element = h(
    "div",
    {
      class: options.every(({ label }) => label.length < 12) ? "tiles brief-labels" : "tiles",
      role: type === "radio" ? "radiogroup" : "group",
    },
    options.map(({ label }, index) => h("label", {}, inputs[index], label)),
  );
  const read = () => options.filter((_, at) => inputs[at].checked).map((option) => option.value);
  return { element, read };
}

/** @type {(options: Option[], value: Json) => Control} */
export function oneOf(options, value) {
  if (options.length > MOST_RADIOS) return dropDown(options, value);
  const { element, read } = tiles("radio", options, [value]);
  return { element, read: () => read()[0] };
}

/** @type {(options: Option[], value: Json) => Control} */
export function severalOf(options, value) {
  const { element, read } = tiles("checkbox", options, listOf(value));
  return { element, read: () => unlessEmpty(read()), blank: [] };
}

export const yesAndNo = () => [
  { value: true, label: t("yes") },
  { value: false, label: t("no") },
];

/** @type {(value: Json) => Json[]} A draft is unchecked, so it may have any shape. */
export const listOf = (value) => (Array.isArray(value) ? value : []);

/** @type {(list: Json[]) => Json[] | undefined} */
const unlessEmpty = (list) => (list.length ? list : undefined);

/**
 * Rows that the client adds and removes. Those left empty are not part of the value.
 * @param {Json[]} values
 * @param {(value: Json, number: number) => Control} makeRow
 * @param {{add: string, open?: number, most?: number}} options `open` rows show from the start
 * @returns {Control}
 */
export function repeater(values, makeRow, { add, open = 1, most = Infinity }) {
  const count = Math.max(values.length, open);
  let rows = Array.from({ length: count }, (_, index) => makeRow(values[index], index + 1));
  const list = h("div", { class: "stack" });
  const adder = button("button quiet small", addRow, icon(ICONS.add), add);
  const element = h("div", { class: "repeater", role: "group" }, list, adder);
  const filled = () => rows.filter((row) => row.read() !== undefined);

  function addRow() {
    const row = makeRow(undefined, rows.length + 1);
    rows.push(row);
    show();
    firstInput(row.element)?.focus();
  }

  /** @param {number} index */
  function removeRow(index) {
    const kept = rows.filter((_, other) => other !== index);
    rows = kept.map((row, at) => makeRow(row.read(), at + 1));
    show();
    adder.focus();
    element.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function show() {
    const remover = (/** @type {number} */ index) =>
      iconButton(ICONS.close, `${t("remove")}: ${t("row", { number: index + 1 })}`, () =>
        removeRow(index),
      );
    fill(
      list,
      rows.map((row, index) => h("div", { class: "entry" }, row.element, remover(index))),
    );
    adder.hidden = rows.length >= most;
  }

  show();
  return {
    element,
    read: () => unlessEmpty(filled().map((row) => row.read())),
    part: (index) => filled()[Number(index)],
    blank: [],
  };
}
