/** One item's card: what is asked, where it stands, its control and what can be done. */

import { fill, h, icon, uniqueId } from "../shared/dom.js";
import { onDemand } from "./api.js";
import { SHORT_TYPES } from "./controls.js";
import { FILE_TYPES, filesBody } from "./files.js";
import { button, ICONS } from "./parts.js";
import { t } from "./text.js";
import { typedBody } from "./typed.js";

/** @import { Answer } from "./answer.js" */
/** @import { Item } from "./types.js" */

/** @type {() => Promise<typeof import("./question.js")>} */
const loadQuestion = onDemand("./question.js");

/** @type {Record<string, string>} */
const TONES = {
  sent: "good",
  approved: "good",
  saved: "warn",
  unsent: "warn",
  waiting: "warn",
  revise: "warn",
};

/** @type {(answer: Answer) => string} */
export const toneOf = (answer) => TONES[answer.standing] ?? "";

/** @type {(answer: Answer) => void} Takes the client to an item. */
export function goTo(answer) {
  const element = document.getElementById(`item-${answer.item.key}`);
  element?.focus({ preventScroll: true });
  element?.scrollIntoView();
}

/**
 * @param {Answer} answer
 * @param {number} number
 */
export function card(answer, number) {
  const { key, label, help, type } = answer.item;
  const title = h("h2", { id: uniqueId() }, label);
  const badge = h("span", { id: uniqueId() });
  const about = h("p", { class: "muted written", id: uniqueId() }, help);
  const error = h("p", { class: "error", role: "alert", id: uniqueId() });
  const [revision, message] = [h("div"), h("div")];
  const names = { labelledBy: title.id, describedBy: `${about.id} ${badge.id} ${error.id}` };
  const body = (FILE_TYPES.includes(type) ? filesBody : typedBody)(answer, names);
  const sender = sendButton(answer, () => element.querySelector("[aria-invalid]"));
  const links = helpLinks(answer);
  const element = h(
    "section",
    {
      class: "card item",
      id: `item-${key}`,
      tabindex: -1,
      role: "group",
      "aria-labelledby": title.id,
    },
    h("div", { class: "top" }, h("span", { class: "number" }, number), badge),
    h("div", {}, title, about),
    [revision, body.element, error, message],
    h("div", { class: "actions" }, sender.element, links.element),
  );
  let shownFaults = answer.faults.slice(0, 0);

  function refresh() {
    const { standing, faults, item } = answer;
    badge.className = `badge ${toneOf(answer)}`;
    fill(badge, toneOf(answer) === "good" && icon(ICONS.tick), t(standing));
    element.classList.toggle("revise", item.status === "needs_revision");
    fill(revision, revisionNote(item));
    fill(message, !item.waived && messageNote(item));
    for (const part of [body, sender, links]) part.refresh();
    if (faults !== shownFaults) fill(error, body.showFaults(faults).join(" "));
    shownFaults = faults;
  }

  return { element, refresh };
}

/** @param {Item} item */
function revisionNote({ status, revision_note }) {
  const note = h("p", { class: "written" }, revision_note);
  const heading = h("strong", {}, t("revision_note"));
  return status === "needs_revision" && h("div", { class: "notice warn" }, heading, note);
}

/** @param {Item} item */
function messageNote({ message }) {
  if (!message) return null;
  return h(
    "div",
    { class: "notice" },
    h("strong", {}, t(message.unavailable ? "said_unavailable" : "asked")),
    h("p", { class: "written" }, message.text),
    h("p", { class: "hint" }, t("passed_on")),
  );
}

/**
 * It keeps its place when it has nothing to do, so that the page never moves under a finger.
 * @param {Answer} answer
 * @param {() => HTMLElement | null} firstMistake
 */
function sendButton(answer, firstMistake) {
  const { type } = answer.item;
  const isShort = SHORT_TYPES.includes(type);
  const element = button("", async () => {
    if (element.ariaDisabled === "true") return;
    if (answer.isUploading) return answer.refuse(t("still_uploading"));
    await answer.send();
    if (document.activeElement === element) firstMistake()?.focus();
  });

  function refresh() {
    const isDue = answer.isChanged || answer.item.status === "needs_revision";
    const isDone = answer.isSent && !isDue;
    const action = t(type === "file_list" ? "thats_all" : "send");
    element.className = `button ${isDue ? "primary" : isShort ? "idle" : isDone ? "done" : ""}`;
    // A single file is sent as it arrives. The button is for standing by it after a note.
    element.hidden = (type === "file" || type === "image") && !(isDue && answer.item.files?.length);
    element.setAttribute("aria-disabled", `${isDone}`);
    // Tab sends a changed short answer anyway, and would land on a button about to vanish.
    element.tabIndex = isShort && answer.isChanged ? -1 : 0;
    const label = isDone && !isShort ? t("sent") : action;
    if (element.textContent !== label) fill(element, label !== action && icon(ICONS.tick), label);
  }

  return { element, refresh };
}

/** @param {Answer} answer */
function helpLinks(answer) {
  const write = async (/** @type {boolean} */ unavailable) =>
    (await loadQuestion()).openQuestion(answer, unavailable);
  const choices = {
    unavailable: () => write(true),
    undo: () => answer.edit(answer.item.value),
    take_back: () =>
      confirm(t("confirm_take_back", { name: answer.item.label })) && answer.remove(),
  };

  const offered = () => {
    if (!answer.isSent) return "unavailable";
    return answer.isChanged && answer.value !== undefined ? "undo" : "take_back";
  };
  const other = button("link", () => choices[offered()]());
  const ask = button("link", () => write(false), t("ask"));
  const refresh = () => fill(other, t(offered()));
  return { element: h("div", { class: "links" }, ask, other), refresh };
}
