/** The fields of one item in the editor. What a template set beyond them is kept as it came. */

import { h } from "../../shared/dom.js";
import { t } from "../core/text.js";
import { checkbox, input, select, shownWhile, sideBySide, textarea } from "../ui/fields.js";
import { box } from "../ui/parts.js";
import { uniqueKey } from "./keys.js";

/** @import { Definition } from "../types.js" */
/** @typedef {{element: HTMLElement, read: () => Definition}} Row */

const TYPES = {
  text: t("Short text"),
  longtext: t("Long text"),
  image: t("Image"),
  file: t("File"),
  file_list: t("Several files"),
  secret: t("Password or key"),
  url: t("Web address"),
  select: t("One choice"),
  multiselect: t("Several choices"),
  boolean: t("Yes or no"),
  color_list: t("Colours"),
  structured: t("Form"),
};
const FILES = ["image", "file", "file_list"];
const CHOICES = ["select", "multiselect"];

/** @type {(base: Definition, tools: HTMLElement) => Row} */
export function itemRow(base, tools) {
  const type = select(t("Type"), "type", Object.entries(TYPES), { value: base.type });
  const label = input(t("What you need"), "label", {
    value: base.label,
    required: true,
    maxlength: 200,
  });
  const options = base.options?.map((option) => option.label).join("\n");
  const element = h(
    "fieldset",
    { class: "field editor-row" },
    box("editor-main", label, type),
    shownWhile(
      type,
      CHOICES,
      textarea(t("Options, one a line"), "options", { value: options, required: true }),
    ),
    !base.schema &&
      shownWhile(
        type,
        ["structured"],
        textarea(t("Fields, one a line"), "schema", { required: true }),
      ),
    box("editor-foot", rules(base, type), tools),
  );
  for (const control of controlsOf(element)) control.dataset.path = control.name;
  return { element, read: () => definition(base, element) };
}

/** @type {(element: Element) => NodeListOf<HTMLInputElement>} */
export const controlsOf = (element) => element.querySelectorAll("input, select, textarea");

/** @type {(base: Definition, type: HTMLElement) => HTMLElement} */
function rules({ help, required = true, assignee, constraints = {} }, type) {
  const forFiles = sideBySide(
    input(t("Formats"), "constraints.formats", {
      value: constraints.formats?.join(", "),
      placeholder: "svg, png, pdf",
    }),
    input(t("Least width in pixels"), "constraints.min_width", {
      type: "number",
      min: 1,
      value: constraints.min_width,
    }),
  );
  return h(
    "details",
    { class: "fold" },
    h(
      "summary",
      {},
      t("Help and rules"),
      h("span", { class: "if-optional" }, ` · ${t("optional")}`),
    ),
    box(
      "stack",
      textarea(t("Help text"), "help", { value: help, rows: 2, maxlength: 1000 }),
      shownWhile(type, FILES, forFiles),
      checkbox(t("Required"), "required", { checked: required }),
      checkbox(t("For your own team"), "assignee", {
        checked: assignee === "owner",
        hint: t("A task or a decision that the client never sees."),
      }),
    ),
  );
}

/** @type {(base: Definition, element: HTMLElement) => Definition} */
function definition(base, element) {
  const control = Object.fromEntries(
    [...controlsOf(element)].map((one) => [one.dataset.path, one]),
  );
  const type = control.type.value;
  const kept =
    type === base.type ? base : { ...base, constraints: {}, pattern: null, schema: null };
  const forFiles = FILES.includes(type) && {
    formats: control["constraints.formats"].value.split(/[\s,]+/).filter(Boolean),
    min_width: Number(control["constraints.min_width"].value) || null,
  };
  return {
    ...kept,
    type,
    label: control.label.value.trim(),
    help: control.help.value,
    required: control.required.checked,
    assignee: control.assignee.checked ? "owner" : "client",
    options: CHOICES.includes(type)
      ? lines(control.options).map((label) => option(base, label))
      : [],
    schema: type === "structured" ? (base.schema ?? formOf(lines(control.schema))) : null,
    constraints: { ...kept.constraints, ...forFiles },
  };
}

/** @param {HTMLInputElement} control */
const lines = ({ value }) =>
  [...new Set(value.split("\n").map((line) => line.trim()))].filter(Boolean);

/** @type {(base: Definition, label: string) => {value: string, label: string}} */
const option = ({ options = [] }, label) =>
  options.find((known) => known.label === label) ?? { value: label, label };

/** @param {string[]} titles */
function formOf(titles) {
  /** @type {Set<string>} */
  const taken = new Set();
  const fields = titles.map((title) => [uniqueKey(title, taken), { type: "string", title }]);
  return { type: "object", properties: Object.fromEntries(fields) };
}
