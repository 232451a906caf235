/** One item of an intake: its answer, what was said about it, and what can be done next. */

import { h } from "../../shared/dom.js";
import { t } from "../core/text.js";
import { actorName } from "../core/words.js";
import { button, menu } from "../ui/buttons.js";
import { badge, box, hint, when } from "../ui/parts.js";
import { isOpen, removeButton, waiveButton } from "./giving-up.js";
import { historyButton } from "./history.js";
import { decisionForm, isDecision, proposalRecord, tickButton } from "./own.js";
import { clientsMessage, heldNote, sentNote, timeLeft } from "./remarks.js";
import { heldNoteButtons, revisionButton } from "./revision.js";
import { revealButton, secretState } from "./secret.js";
import { valueView } from "./values.js";

/** @import { Intake, Item } from "../types.js" */

/** @type {(intake: Intake, item: Item) => HTMLElement} */
export function itemCard({ intake_id: id, status }, item) {
  const isLive = status !== "archived";
  const isAsking = isLive && isDecision(item) && isOpen(item);
  const body = box("stack", isAsking ? decisionForm(id, item) : answer(item));
  const decideAgain = () => {
    body.replaceChildren(decisionForm(id, item));
    body.querySelector("input")?.focus();
  };
  const choices = [
    historyButton(id, item),
    isLive && isDecision(item) && !isAsking && button(t("Change the decision"), decideAgain),
    isLive && !item.message && waiveButton(id, item),
    isLive && removeButton(id, item),
  ];
  const more = menu(t("More: {name}", { name: item.label }), choices);
  return h(
    "li",
    { class: "item stack", "data-place": item.key, tabindex: -1 },
    box(
      "item-top",
      box("item-name", title(item), standing(item, isLive)),
      more,
      !!item.help && hint(item.help),
    ),
    body,
    [sentNote(item.note), clientsMessage(item), heldNote(item)],
    box("item-foot", origin(item), box("row", revealButton(id, item), isLive && actions(id, item))),
  );
}

/** @param {Item} item */
function title({ label, required }) {
  const optional = !required && h("span", { class: "optional" }, ` ${t("optional")}`);
  return h("h3", {}, label, optional);
}

/** @param {Item} item */
export function answer(item) {
  if (item.secret_state) return [secretState(item)];
  const isTicked = item.assignee === "owner" && item.value === true;
  return [
    item.value !== undefined && !isTicked && valueView(item, item.value),
    proposalRecord(item),
  ];
}

/** @type {(item: Item, isLive: boolean) => HTMLElement} Archiving stops the approval clock. */
function standing(item, isLive) {
  if (item.waived) return badge(t("Waived"));
  if (item.assignee === "owner") {
    if (isOpen(item)) return badge(isDecision(item) ? t("To decide") : t("To do"), "warn");
    return badge(isDecision(item) ? t("Decided") : t("Done"), "good");
  }
  if (item.held_note) return badge(t("Note waiting"), "warn");
  if (item.approve_at && isLive) return timeLeft(item.approve_at);
  return {
    pending: badge(t("Not in yet")),
    submitted: badge(t("Handed in"), "accent"),
    needs_revision: badge(t("Back with the client"), "warn"),
    approved: badge(t("Approved"), "good"),
  }[item.status];
}

/** @param {Item} item */
const origin = ({ submitted_at, submitted_by }) =>
  submitted_at && submitted_by && hint(`${actorName(submitted_by)} · `, when(submitted_at));

/** @type {(id: string, item: Item) => (HTMLElement | false)[]} */
function actions(id, item) {
  if (item.assignee === "owner") return [!isDecision(item) && isOpen(item) && tickButton(id, item)];
  if (item.held_note) return heldNoteButtons(id, item);
  if (item.message) return [revisionButton(id, item, t("Reply"), "primary"), waiveButton(id, item)];
  if (item.waived || item.secret_state) return [revisionButton(id, item, t("Ask again"))];
  return [!!item.submitted_at && revisionButton(id, item, t("Request a revision"))];
}
