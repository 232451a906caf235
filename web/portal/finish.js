/** The card at the foot of the form, and the page that thanks the client. */

import { fill, h, icon } from "../shared/dom.js";
import { call } from "./api.js";
import { goTo } from "./card.js";
import { button, ICONS } from "./parts.js";
import { t } from "./text.js";

/** @import { Answer } from "./answer.js" */
/** @import { Refusal } from "./api.js" */
/** @import { Fault, Portal } from "./types.js" */
/** @typedef {(isFinished: boolean) => Promise<Answer[]>} Reload */

/**
 * @param {Answer[]} answers
 * @param {Reload} reload
 */
export function finishCard(answers, reload) {
  const title = h("h2");
  const list = h("ul", { class: "left" });
  const error = h("p", { class: "error", role: "alert" });
  const finisher = button("button primary", press, t("finish"));
  const hint = h("p", { class: "muted" }, t("finish_hint"));
  const element = h(
    "section",
    { class: "card item finish", tabindex: -1 },
    title,
    list,
    hint,
    error,
    finisher,
  );
  const lines = answers.map((answer) =>
    h(
      "li",
      {},
      button("link", () => goTo(answer), answer.item.label),
    ),
  );
  fill(list, lines);

  async function press() {
    if (finisher.ariaDisabled === "true") return;
    finisher.setAttribute("aria-disabled", "true");
    fill(error, await finish(answers, reload).catch((refusal) => refusal.message));
    finisher.removeAttribute("aria-disabled");
  }

  function refresh() {
    for (const [at, answer] of answers.entries()) lines[at].hidden = !isLeft(answer);
    const count = answers.filter(isLeft).length;
    list.hidden = !count;
    if (!count) fill(error);
    fill(title, count ? t("left", { count }) : t("ready"));
  }

  return { element, refresh };
}

/** @type {(answer: Answer) => boolean} The client has done what they can; the rest is the sender's. */
const isExcused = ({ item, isChanged }) => Boolean(item.message?.unavailable) && !isChanged;

/** @param {Answer} answer */
function isLeft(answer) {
  const { item, isSettled, isChanged, holdsSecret, faults } = answer;
  if (isChanged) return holdsSecret || faults.length > 0 || fallsShort(answer);
  return (item.required || item.submitted_at !== null) && !isSettled && !isExcused(answer);
}

/** @param {Answer} answer Finish would refuse it, though nothing has said so yet. */
function fallsShort({ item, value }) {
  const { min_chars, min_count } = item.constraints;
  const given = item.files ?? (typeof value === "string" ? [...value.trim()] : value);
  const size = given?.length ?? (given === undefined ? 0 : Infinity);
  return size ? size < (min_chars || min_count || 1) : item.required;
}

/**
 * Finish sends what is saved, and must not leave behind a secret, an upload or a refused draft.
 * @param {Answer[]} answers
 */
function pointOutUnsaved(answers) {
  const unsaved = answers.filter(
    ({ standing, value, isUploading, isSent }) =>
      isUploading || (standing === "unsent" && (value !== undefined || isSent)),
  );
  for (const answer of unsaved) {
    if (answer.isUploading) answer.refuse(t("still_uploading"));
    else if (answer.holdsSecret) answer.refuse(t("secret_unsent"));
    else if (answer.value === undefined) answer.refuse(t("emptied"));
  }
  if (unsaved.length) goTo(unsaved[0]);
  return unsaved.length > 0;
}

/** @type {(answers: Answer[], reload: Reload) => Promise<string>} */
async function finish(answers, reload) {
  await Promise.all(answers.map((answer) => answer.save()));
  if (pointOutUnsaved(answers)) return "";
  const faults = await call("POST", "/finish").then(
    () => [],
    (/** @type {Refusal} */ refusal) => refusal.faults,
  );
  const excused = answers.filter(isExcused).map(({ item }) => item.key);
  const blocking = faults.filter(({ path }) => !excused.includes(path));
  handOut(blocking, await reload(!blocking.length));
  return blocking.find(({ path }) => !path)?.message ?? t("not_finished");
}

/** @type {(faults: Fault[], answers: Answer[]) => void} */
function handOut(faults, answers) {
  for (const answer of answers) {
    answer.faults = faults.filter(({ path }) => path.split(".")[0] === answer.item.key);
    answer.changed();
  }
  const first = answers.find((answer) => answer.faults.length);
  if (first) goTo(first);
}

/** @type {(portal: Portal, reopen: () => void) => HTMLElement} */
export function thanks({ project_name, status }, reopen) {
  const name = status === "completed" ? "thanks" : "thanks_for_now";
  return h(
    "main",
    { class: "card ending" },
    h("span", { class: "seal good" }, icon(ICONS.tick)),
    h("p", { class: "muted" }, project_name),
    h("h1", { tabindex: -1 }, t(name)),
    h("p", {}, t(`${name}_text`)),
    button("button", reopen, t("change_answers")),
  );
}
