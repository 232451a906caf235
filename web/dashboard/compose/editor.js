/** A list of items to ask for, which can be added to, thinned and put in order. */

import { t } from "../core/text.js";
import { button, iconButton } from "../ui/buttons.js";
import { stopsEnter } from "../ui/forms.js";
import { box } from "../ui/parts.js";
import { uniqueKey } from "./keys.js";
import { controlsOf, itemRow } from "./row.js";

/** @import { Definition } from "../types.js" */
/** @import { Row } from "./row.js" */

const BLANK = { type: "text", label: "" };

export class ItemEditor {
  /** @type {Row[]} */
  #rows = [];
  #list = box("editor");
  #adder = button(t("Add an item"), () => this.#addBlank(), { look: "small", icon: "plus" });
  #takenKeys;
  element = box("stack", this.#list, box("row", this.#adder));

  /** @param {string[]} takenKeys those that the intake has already */
  constructor(takenKeys = []) {
    this.#takenKeys = takenKeys;
    this.#arrange([this.#row(BLANK)]);
    this.#list.addEventListener("keydown", (event) => {
      if (stopsEnter(event)) this.#addBlank();
    });
  }

  read() {
    const items = this.#rows.map((row) => row.read());
    const taken = new Set([...this.#takenKeys, ...items.flatMap((item) => item.key ?? [])]);
    return items.map((item) => ({ ...item, key: item.key ?? uniqueKey(item.label, taken) }));
  }

  /** @param {Definition[]} items they take the place of blank rows, and none comes twice */
  include(items) {
    const kept = this.#rows.filter((row) => row.read().label);
    const fresh = items.filter((item) => !kept.some((row) => row.read().key === item.key));
    this.#arrange([...kept, ...fresh.map((item) => this.#row(item))]);
  }

  #addBlank() {
    const row = this.#row(BLANK);
    this.#arrange([...this.#rows, row]);
    controlsOf(row.element)[0].focus();
  }

  /** @param {Definition} item */
  #row(item) {
    const up = iconButton("up", t("Move up"), () => this.#move(row, -1, up));
    const down = iconButton("down", t("Move down"), () => this.#move(row, 1, down));
    const remove = iconButton("trash", t("Remove"), () => {
      this.#arrange(this.#rows.filter((other) => other !== row));
      this.#adder.focus();
    });
    /** @type {Row} */
    const row = itemRow(item, box("tools", up, down, remove));
    return row;
  }

  /** @type {(row: Row, step: number, pressed: HTMLElement) => void} */
  #move(row, step, pressed) {
    const from = this.#rows.indexOf(row);
    this.#arrange(this.#rows.toSpliced(from, 1).toSpliced(Math.max(0, from + step), 0, row));
    pressed.focus();
  }

  /** @param {Row[]} rows */
  #arrange(rows) {
    this.#rows = rows;
    this.#list.replaceChildren(...rows.map((row) => row.element));
    for (const [index, { element }] of rows.entries()) {
      element.ariaLabel = t("Item {number}", { number: index + 1 });
      element.setAttribute("name", `items.${index}`);
      for (const control of controlsOf(element))
        control.name = `items.${index}.${control.dataset.path}`;
    }
    this.#list.dispatchEvent(new Event("input", { bubbles: true }));
  }
}
