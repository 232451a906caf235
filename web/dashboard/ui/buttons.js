/** Buttons, which take no second press while the first is at work, and menus of them. */

import { h } from "../../shared/dom.js";
import { asRefusal } from "../core/api.js";
import { glyph } from "./icons.js";
import { tell } from "./news.js";

/** @import { IconName } from "./icons.js" */
/** @typedef {{look?: string, icon?: IconName, name?: string}} Style `name` is read aloud instead. */

/** @type {(label: string, act: () => unknown, style?: Style) => HTMLButtonElement} */
export function button(label, act, { look = "", icon, name } = {}) {
  const element = h(
    "button",
    { type: "button", class: `button ${look}`, "aria-label": name },
    icon && glyph(icon),
    label,
  );
  element.addEventListener("click", () =>
    whileBusy(element, act).catch((error) => tell(asRefusal(error).message, "bad")),
  );
  return element;
}

/** @type {(icon: IconName, name: string, act: () => unknown) => HTMLButtonElement} */
export function iconButton(icon, name, act) {
  const element = button("", act, { look: "plain square", icon, name });
  element.title = name;
  return element;
}

/** @type {(label: string, href: string, style?: Style) => HTMLElement} */
export const linkButton = (label, href, { look = "", icon } = {}) =>
  h("a", { href, class: `button ${look}` }, icon && glyph(icon), label);

/**
 * Not `disabled`, which would throw the keyboard's focus away.
 * @type {(control: HTMLElement, act: () => unknown) => Promise<void>}
 */
export async function whileBusy(control, act) {
  if (control.ariaDisabled) return;
  control.ariaDisabled = "true";
  try {
    await act();
  } finally {
    control.ariaDisabled = null;
  }
}

/** @type {(name: string, choices: (HTMLElement | false)[], look?: string) => HTMLElement | false} */
export function menu(name, choices, look = "plain") {
  const opener = h(
    "summary",
    { class: `button square ${look}`, "aria-label": name },
    glyph("more"),
  );
  const list = h("div", { class: "menu-list" }, choices);
  const element = h("details", { class: "menu" }, opener, list);
  const close = () => {
    element.open = false;
    opener.focus();
  };
  // Before the choice acts, so that a dialog it opens gives the focus back to the opener.
  list.addEventListener("click", close, { capture: true });
  element.addEventListener("keydown", ({ key }) => key === "Escape" && close());
  return choices.some(Boolean) && element;
}

/** @param {Event} event */
function closeOtherMenus({ target }) {
  for (const open of document.querySelectorAll(".menu[open]")) {
    if (!open.contains(/** @type {Node} */ (target))) open.removeAttribute("open");
  }
}

addEventListener("pointerdown", closeOtherMenus);
addEventListener("focusin", closeOtherMenus);
