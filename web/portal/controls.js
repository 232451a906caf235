/** A control for each type of item that is typed or chosen. */

import { h, icon } from "../shared/dom.js";
import { button, ICONS, listOf, oneOf, repeater, severalOf, textBox, yesAndNo } from "./parts.js";
import { structured } from "./structured.js";
import { t } from "./text.js";

/** @import { Control, Item, Json } from "./types.js" */
/** @typedef {(item: Item, value: Json) => Control} Maker */

const VERBATIM = { autocapitalize: "off", autocorrect: "off", spellcheck: "false" };

/** Short answers, which are sent on leaving their field. */
export const SHORT_TYPES = ["text", "url", "select", "boolean"];

/** @type {Record<string, Maker>} */
export const CONTROLS = {
  text: (_, value) => textBox("input", value, { enterkeyhint: "send" }),
  longtext: (_, value) => textBox("textarea", value, { rows: 5 }),
  url: (_, value) =>
    textBox("input", value, { ...VERBATIM, inputmode: "url", enterkeyhint: "send" }),
  select: (item, value) => oneOf(item.options ?? [], value),
  multiselect: (item, value) => severalOf(item.options ?? [], value),
  boolean: (_, value) => oneOf(yesAndNo(), value),
  structured: (item, value) => structured(item.schema ?? { type: "object" }, value),
  color_list: ({ constraints }, value) =>
    repeater(listOf(value), colour, {
      add: t("add_colour"),
      open: constraints.min_count || 1,
      most: constraints.max_count,
    }),
  secret,
};

/**
 * What the item accepts, said before the client finds out by an error.
 * @type {(item: Item, value: Json) => string}
 */
export function hintFor(item, value) {
  const { min_chars, max_chars, min_count, max_count } = item.constraints;
  const [least, most] = [min_chars || min_count, max_chars || max_count];
  const hints = [
    item.type === "secret" && t(item.submitted_at ? "secret_sent" : "secret_hint"),
    item.type === "multiselect" && t("choose_several"),
    item.type === "color_list" && t("colour_hint"),
    (min_chars || max_chars) && t("characters", { count: [...`${value ?? ""}`].length }),
    least && t("at_least", { count: least }),
    most && t("at_most", { count: most }),
  ];
  return hints.filter(Boolean).join(" ");
}

/** @type {(value: Json, number: number) => Control} */
function colour(value, number) {
  const label = t("colour", { number });
  const code = textBox("input", value, { ...VERBATIM, "aria-label": label, placeholder: "#" });
  const picker = h("input", { type: "color", "aria-label": t("pick_colour", { number }) });
  const showSwatch = () => {
    const digits = /^#?((?:[\da-f]{3}){1,2})$/i.exec(code.element.value.trim())?.[1];
    picker.value = `#${digits?.length === 3 ? digits.replace(/./g, "$&$&") : (digits ?? "808080")}`;
    picker.classList.toggle("unset", !digits);
  };
  code.element.addEventListener("input", showSwatch);
  picker.addEventListener("input", () => {
    code.element.value = picker.value.toUpperCase();
    showSwatch();
  });
  showSwatch();
  return { element: h("div", { class: "colour" }, picker, code.element), read: code.read };
}

/**
 * A masked text area: a password input would drop line breaks, and offer to save the secret.
 * @type {Maker}
 */
function secret(_, value) {
  const attributes = {
    ...VERBATIM,
    class: "masked",
    rows: 2,
    autocomplete: "off",
    "data-main": true,
  };
  const box = textBox("textarea", value, attributes).element;
  const toggle = button(
    "button quiet small",
    () => toggle.replaceChildren(t(box.classList.toggle("masked") ? "show" : "hide")),
    t("show"),
  );
  const warning = h("p", { class: "notice warn", role: "status" }, t("secret_spaces"));
  const warn = () => warning.toggleAttribute("hidden", box.value === box.value.trim());
  const element = h(
    "div",
    { class: "secret", oninput: warn },
    icon(ICONS.lock),
    box,
    toggle,
    warning,
  );
  warn();
  return { element, read: () => box.value || undefined };
}
