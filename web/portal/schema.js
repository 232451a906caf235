/** Reads a JSON Schema for what a form needs. Checking values is the server's job. */

import { yesAndNo } from "./parts.js";

/** @import { Json, Option, Schema } from "./types.js" */

const WEEKDAY_RANGE = /^((mon|tue|wed|thu|fri|sat|sun)( |$)){2}$/;

/**
 * One flat schema with `$ref`, `allOf` and conditions folded in. What is left of `oneOf` or
 * `anyOf` is in `variants`. The server has refused any schema that contains itself.
 * @type {(schema: Schema, root: Schema) => Schema}
 */
export function flatten(schema, root) {
  if (!schema || typeof schema !== "object") return {};
  const inner = (/** @type {Schema} */ part) => flatten(part, root);
  const choices = (schema.oneOf ?? schema.anyOf ?? []).map(inner);
  const variants = choices.filter(
    (/** @type {Schema} */ one) => one.type !== "null" && hasShape(one),
  );
  const conditional = [schema.then, schema.else, ...Object.values(schema.dependentSchemas ?? {})];
  return [
    inner(schema.$ref && follow(schema.$ref, root)),
    ...(schema.allOf ?? []).map(inner),
    variants.length > 1 ? { variants } : (variants[0] ?? {}),
    schema,
    ...conditional.map(inner).map(({ properties }) => (properties ? { properties } : {})),
  ].reduce(merge);
}

/** @type {(schema: Schema) => boolean} */
const hasShape = (schema) => ["type", "properties", "enum", "const"].some((key) => key in schema);

/** @type {(reference: string, root: Schema) => Schema} */
function follow(reference, root) {
  const steps = decodeURIComponent(reference).split("/").slice(1);
  return steps.reduce((at, step) => at?.[step.replaceAll("~1", "/").replaceAll("~0", "~")], root);
}

/** @type {(base: Schema, more: Schema) => Schema} */
export function merge(base, more) {
  const merged = { ...base, ...more };
  if (base.required && more.required) merged.required = [...base.required, ...more.required];
  if (base.properties && more.properties) {
    merged.properties = { ...base.properties };
    for (const [name, property] of Object.entries(more.properties)) {
      const known = base.properties[name];
      merged.properties[name] = known ? { allOf: [property, known] } : property;
    }
  }
  return merged;
}

/** @type {(schema: Schema) => string} */
export function typeOf(schema) {
  const stated = [schema.type].flat().find((type) => type && type !== "null");
  return stated ?? (schema.properties ? "object" : schema.items ? "array" : "string");
}

/** @type {(schema: Schema) => Option[] | undefined} The values to choose from, if they are few. */
export function optionsOf(schema) {
  if (schema.variants?.every((/** @type {Schema} */ one) => "const" in one)) {
    return schema.variants.map((/** @type {Schema} */ one) => optionFor(one.const, one.title));
  }
  const listed = schema.enum?.filter((/** @type {Json} */ value) => value !== null);
  if (listed) return listed.map((/** @type {Json} */ value) => optionFor(value));
  return typeOf(schema) === "boolean" ? yesAndNo() : undefined;
}

/** @type {(value: Json, title?: string) => Option} */
function optionFor(value, title) {
  const text = typeof value === "object" ? Object.values(value ?? {}).join(", ") : `${value}`;
  return { value, label: title ?? (/^[a-z][a-z_]*$/.test(text) ? readable(text) : text) };
}

/** @param {string} name such as `price_czk`, `contactPerson` or `mon_fri` */
export function readable(name) {
  const words = name
    .replace(/(\p{Ll})(\p{Lu})(?=\p{Ll})/gu, (_, last, next) => `${last} ${next.toLowerCase()}`)
    .replace(/[_-]+/g, " ")
    .trim();
  const parts = WEEKDAY_RANGE.test(words) ? words.split(" ") : [words];
  return parts.map((part) => part.charAt(0).toUpperCase() + part.slice(1)).join("–");
}
