/** Turns a JSON Schema into a form with nested groups and repeating rows. */

import { fill, h, uniqueId } from "../shared/dom.js";
import { dropDown, listOf, repeater, severalOf, textBox } from "./parts.js";
import { flatten, merge, optionsOf, readable, typeOf } from "./schema.js";
import { formatNumber, t } from "./text.js";

/** @import { Control, Json, Schema } from "./types.js" */

/** @typedef {(schema: Schema, value: Json, root: Schema) => Control} Maker */

const LONG_TEXT = 200;

/** @type {Record<string, Record<string, string>>} */
const FORMATS = {
  date: { type: "date" },
  time: { type: "time" },
  email: { type: "email" },
  uri: { inputmode: "url", autocapitalize: "off" },
};

/** @type {(schema: Schema, value: Json) => Control} */
export const structured = (schema, value) => control(flatten(schema, schema), value, schema);

/** @type {Maker} */
function control(schema, value, root) {
  const options = optionsOf(schema);
  if (options) return dropDown(options, value);
  if (schema.variants) return variant(schema, value, root);

  const type = typeOf(schema);
  if (type === "object") return (schema.properties ? group : pairs)(schema, value, root);
  if (type === "array") return (schema.prefixItems ? tuple : list)(schema, value, root);
  if (type === "number" || type === "integer") return number(schema, value);

  if (schema.format === "date-time") return moment(value);
  if (schema.maxLength > LONG_TEXT) return textBox("textarea", value, { rows: 3 });
  return textBox("input", value, FORMATS[schema.format]);
}

/** @type {(label: string, inner: Control, schema?: Schema, isOptional?: boolean) => Control} */
function labelled(label, inner, { description } = {}, isOptional = false) {
  const [id, hintId] = [uniqueId(), uniqueId()];
  const hint = description && h("p", { class: "hint", id: hintId }, description);
  const words = [label, isOptional && h("span", { class: "hint" }, ` · ${t("optional")}`)];
  inner.element.id = id;
  if (hint) inner.element.setAttribute("aria-describedby", hintId);
  const element = inner.element.matches("div")
    ? h("fieldset", { class: "field" }, h("legend", {}, words), hint, inner.element)
    : h("div", { class: "field" }, h("label", { for: id }, words), hint, inner.element);
  return { ...inner, element };
}

/** @type {Maker} */
function group(schema, value, root) {
  /** @type {string[]} */
  const required = schema.required ?? [];
  const fields = new Map(
    Object.entries(schema.properties).map(([name, property]) => {
      const flat = flatten(property, root);
      const inner = member(flat, value?.[name], root);
      const isOptional = required.length > 0 && !required.includes(name);
      return [name, labelled(flat.title ?? readable(name), inner, flat, isOptional)];
    }),
  );
  const read = () => {
    const entries = [...fields].map(([name, field]) => [name, field.read(), field.blank]);
    if (entries.every(([, filled]) => filled === undefined)) return undefined;
    const complete = entries.map(([name, filled, blank]) => [
      name,
      filled ?? (required.includes(name) ? blank : undefined),
    ]);
    return Object.fromEntries(complete.filter(([, filled]) => filled !== undefined));
  };
  const elements = [...fields.values()].map((field) => field.element);
  const element = h("div", { class: "group", role: "group" }, elements);
  return { element, read, part: (name) => fields.get(name), blank: {} };
}

/** @type {Maker} One property of a group. */
function member(schema, value, root) {
  if ("const" in schema) {
    const element = h("input", { type: "hidden" });
    return { element, read: () => undefined, blank: schema.const };
  }
  const inner = control(schema, value, root);
  return [schema.type].flat().includes("null") ? { ...inner, blank: null } : inner;
}

/** @type {Maker} */
function list(schema, value, root) {
  const each = flatten(schema.items, root);
  const options = optionsOf(each);
  if (options) return severalOf(options, value);
  const makeRow = (/** @type {Json} */ row, /** @type {number} */ number) => {
    const inner = control(each, row, root);
    inner.element.ariaLabel = each.title ? `${each.title} ${number}` : t("row", { number });
    return inner;
  };
  return repeater(listOf(value), makeRow, { add: t("add_row"), most: schema.maxItems });
}

/** @type {Maker} */
function tuple(schema, value, root) {
  const titled = schema.prefixItems.map((/** @type {Schema} */ one, /** @type {number} */ at) => ({
    title: t("row", { number: at + 1 }),
    ...flatten(one, root),
  }));
  const fields = group({ properties: { ...titled } }, value, root);
  const read = () => {
    const filled = fields.read();
    return filled && Array.from(Object.assign([], filled), (one) => one ?? null);
  };
  return { ...fields, read, blank: [] };
}

/** @type {Maker} An object whose names the client chooses. */
function pairs(schema, value, root) {
  const [patterned] = Object.values(schema.patternProperties ?? {});
  const each = flatten(patterned ?? schema.additionalProperties, root);
  const makeRow = (/** @type {Json} */ [name, details] = []) => {
    const left = labelled(t("name"), textBox("input", name));
    const right = labelled(t("value"), control(each, details, root));
    const read = () =>
      (left.read() ?? right.read()) === undefined ? undefined : [left.read(), right.read()];
    return { element: h("div", { class: "group" }, left.element, right.element), read };
  };
  const rows = repeater(Object.entries(value ?? {}), makeRow, { add: t("add_row") });
  const read = () => rows.read() && Object.fromEntries(withDistinctNames(rows.read()));
  const part = (/** @type {string} */ name) =>
    rows.part?.(`${Object.keys(read() ?? {}).indexOf(name)}`);
  return { element: rows.element, read, part, blank: {} };
}

/** @type {(rows: Json[]) => Map<string, Json>} A name used twice would silently lose a row. */
function withDistinctNames(rows) {
  const distinct = new Map();
  for (const [name = t("name"), details = ""] of rows) {
    let free = name;
    for (let copy = 2; distinct.has(free); copy++) free = `${name} (${copy})`;
    distinct.set(free, details);
  }
  return distinct;
}

/** @type {Maker} One of several shapes: the client says which, then fills it in. */
function variant({ variants, ...shared }, value, root) {
  /** @type {Schema[]} */
  const shapes = variants.map((/** @type {Schema} */ one) => merge(shared, one));
  const options = shapes.map((shape, at) => ({
    value: shape,
    label: variants[at].title ?? t("option", { number: at + 1 }),
  }));
  const first = shapes.find((shape) => fits(shape, value)) ?? shapes[0];
  const kind = labelled(t("kind"), dropDown(options, first));
  const slot = h("div", { class: "field wide" });
  let inner = control(first, value, root);
  const show = () => {
    inner.element.ariaLabel = t("value");
    fill(slot, inner.element);
  };
  kind.element.addEventListener("input", () => {
    inner = control(kind.read() ?? first, undefined, root);
    show();
  });
  show();
  const element = h("div", { class: "group", role: "group" }, kind.element, slot);
  return { element, read: () => inner.read(), part: (name) => inner.part?.(name) };
}

/** @type {(shape: Schema, value: Json) => boolean} */
function fits(shape, value) {
  const type = Array.isArray(value) ? "array" : typeof value;
  if (typeOf(shape).replace("integer", "number") !== type) return false;
  const isKnown = (/** @type {[string, Json]} */ [name, part]) =>
    shape.properties[name] && (shape.properties[name].const ?? part) === part;
  return !shape.properties || Object.entries(value ?? {}).every(isKnown);
}

/**
 * A box that hands back the very value it was given for as long as it is left alone.
 * @type {(value: Json, shown: string, attributes: Record<string, string>, parse: (typed: string) => Json) => Control}
 */
function converted(value, shown, attributes, parse) {
  const { element, read } = textBox("input", shown, attributes);
  return {
    element,
    read: () => read() && (element.value === shown ? value : parse(element.value)),
  };
}

/** @type {(schema: Schema, value: Json) => Control} Sent as typed: the server reads "1 249,90". */
function number(schema, value) {
  const shown = typeof value === "number" ? formatNumber(value) : value;
  // The decimal keypad of an iPhone has no minus.
  const inputmode = (schema.minimum ?? schema.exclusiveMinimum) >= 0 ? "decimal" : "text";
  return converted(value, shown, { inputmode }, (typed) => typed);
}

/** @type {(value: Json) => Control} Typed in local time, sent in UTC. */
function moment(value) {
  const at = new Date(value ?? Number.NaN);
  const local = new Date(at.getTime() - at.getTimezoneOffset() * 60_000).toJSON() ?? "";
  return converted(value, local.slice(0, 16), { type: "datetime-local" }, (typed) =>
    new Date(typed).toJSON(),
  );
}
