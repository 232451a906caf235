/** Shows an answer in the way that suits its type. */

import { h } from "../../shared/dom.js";
import { fileSize } from "../core/format.js";
import { t } from "../core/text.js";
import { glyph } from "../ui/icons.js";
import { badge, box, facts, hint, outsideLink } from "../ui/parts.js";

/** @import { Item, StoredFile } from "../types.js" */

const PREVIEWED = /^image\/(png|jpeg|gif|webp|avif|svg\+xml)$/;
const LARGEST_PREVIEW = 20_000_000;

/**
 * An earlier answer may date from before its item changed type, so the value's shape decides too.
 * @type {(item: Item, value: any) => HTMLElement}
 */
export function valueView({ type, options, schema }, value) {
  const values = [value].flat();
  if (["file", "image", "file_list"].includes(type) && values.every((one) => one?.filename))
    return h("ul", { class: "files" }, values.map(fileView));
  if (type === "structured" || !values.every((one) => typeof one === "string"))
    return nested(value, schema ?? {});
  if (type === "color_list") return box("row", values.map(swatch));
  if (type === "url" && /^https?:\/\//i.test(value)) return h("p", {}, outsideLink(value, value));
  return options.length
    ? box(
        "row",
        values.map((one) => chip(optionLabel(options, one))),
      )
    : nested(value, {});
}

/** @type {(options: Item["options"], value: string) => string} */
export const optionLabel = (options, value) =>
  options.find((option) => option.value === value)?.label ?? value;

/** @param {(Node | string)[]} content */
const chip = (...content) => h("span", { class: "chip" }, content);

/** @param {string} colour */
function swatch(colour) {
  const dot = h("span", { class: "swatch" });
  dot.style.backgroundColor = colour;
  return chip(dot, colour);
}

/** @type {(value: any, schema: Record<string, any>) => HTMLElement} */
function nested(value, schema) {
  if (Array.isArray(value))
    return h(
      "ul",
      { class: "repeats" },
      value.map((one) => h("li", {}, nested(one, schema.items ?? {}))),
    );
  if (value !== null && typeof value === "object") {
    return facts(
      Object.entries(value).map(([name, inner]) => {
        const rule = schema.properties?.[name] ?? {};
        return [rule.title ?? name, nested(inner, rule)];
      }),
    );
  }
  const words = typeof value === "boolean" ? (value ? t("Yes") : t("No")) : String(value ?? "–");
  return h("p", { class: "written" }, words);
}

/** @param {StoredFile} file */
function fileView({ url, filename, size, content_type, width, height, active_content }) {
  const hasPreview = PREVIEWED.test(content_type) && size <= LARGEST_PREVIEW;
  // In an <img>, an SVG's scripts never run.
  const preview = hasPreview
    ? h("img", {
        src: url,
        alt: "",
        loading: "lazy",
        class: content_type === "image/jpeg" && "photo",
      })
    : glyph("file");
  return h(
    "li",
    {},
    h("a", { href: url }, h("span", { class: "preview" }, preview), filename),
    hint(width && `${width} × ${height} · `, fileSize(size)),
    active_content && badge(t("Contains a script"), "warn"),
  );
}
