/** What surrounds the items: the sender's name, the brief, and whom to write to. */

import { fill, h, icon } from "../shared/dom.js";
import { isPreview } from "./api.js";
import { ICONS } from "./parts.js";
import { formatDay, t } from "./text.js";

/** @import { Refusal } from "./api.js" */
/** @import { Portal, Sender } from "./types.js" */

/** @type {(portal: Portal, switchTo: (language: string) => void) => HTMLElement} */
export function header({ sender, language, languages }, switchTo) {
  const options = Object.entries(languages).map(([code, name]) =>
    h("option", { value: code, lang: code, selected: code === language }, name),
  );
  const select = h(
    "select",
    { id: "language", "aria-label": t("language"), disabled: isPreview },
    options,
  );
  select.addEventListener("change", () => switchTo(select.value));
  return h("header", {}, brand(sender), select);
}

/** @param {Sender} sender */
function brand({ name, logo_url }) {
  const element = h("div", { class: "brand" });
  const initial = h("span", { class: "initial", "aria-hidden": "true" }, [...name][0]);
  const showName = () => fill(element, initial, name);
  if (logo_url) fill(element, h("img", { src: logo_url, alt: name, onerror: showName }));
  else showName();
  return element;
}

/** @param {Portal} portal */
export function introduction({ project_name, client_brief, due_date, sender }) {
  const brief = h("p", { class: "written" }, client_brief);
  return h(
    "div",
    { class: "introduction stack" },
    h("h1", { tabindex: -1 }, project_name),
    h("p", { class: "muted" }, t("lead")),
    due_date &&
      h("p", { class: "due" }, icon(ICONS.calendar), t("due", { date: formatDay(due_date) })),
    client_brief && h("div", { class: "brief" }, brief, h("p", { class: "hint" }, sender.name)),
  );
}

/** @param {string} address */
const mailLink = (address) =>
  h("a", { href: `mailto:${encodeURIComponent(address).replace("%40", "@")}` }, address);

/** @param {Sender} sender */
export function footer({ email, privacy_url }) {
  return h(
    "footer",
    { class: "hint" },
    h("p", {}, `${t("contact")} `, mailLink(email)),
    privacy_url && h("a", { href: privacy_url, target: "_blank", rel: "noreferrer" }, t("privacy")),
  );
}

/** @param {Refusal["reply"]} reply */
export function deadLink({ message, contact, language }) {
  const [before, after] = contact ? message.split(contact) : [message];
  return h(
    "main",
    { class: "card ending dead", lang: language },
    h("span", { class: "seal" }, icon(ICONS.letter)),
    h("h1", { tabindex: -1 }, before, contact && mailLink(contact), after),
  );
}
