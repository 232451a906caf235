/** Values to take away, character for character. */

import { fill, h } from "../../shared/dom.js";
import { t } from "../core/text.js";
import { button } from "./buttons.js";
import { box } from "./parts.js";

/** @type {(name: string, value: string) => HTMLElement} */
export function copyable(name, value) {
  const shown = h("code", { translate: "no" }, value);
  const outcome = h("span", { role: "status", class: "hint" });
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(value);
      fill(outcome, t("Copied"));
    } catch {
      // Browsers keep the clipboard from pages served over plain HTTP.
      getSelection()?.selectAllChildren(shown);
      fill(outcome, t("Selected. Copy it with your keyboard."));
    }
  };
  const style = { look: "small", name: t("Copy: {name}", { name }) };
  return box(
    "copyable",
    box("row", h("strong", {}, name), outcome, button(t("Copy"), copy, { ...style, icon: "copy" })),
    h("pre", {}, shown),
  );
}
