/** What has been said about an item, and how long it has until silence approves it. */

import { distance, hoursUntil } from "../core/format.js";
import { t } from "../core/text.js";
import { actorName } from "../core/words.js";
import { badge, quotation } from "../ui/parts.js";

/** @import { Item, Note } from "../types.js" */

/** @type {(what: string, note: Note) => HTMLElement} */
const remark = (what, { text, written_at, written_by }) =>
  quotation([what, actorName(written_by), distance(written_at)].join(" · "), text);

/** @param {Note | undefined} note */
export const sentNote = (note) => note && remark(t("Note to the client"), note);

/** @param {Item} item */
export const heldNote = ({ held_note }) => held_note && remark(t("Not sent yet"), held_note);

/** @param {Item} item */
export const clientsMessage = ({ message }) =>
  message && remark(message.unavailable ? t("“I don't have this”") : t("Question"), message);

/** @param {string} approveAt */
export function timeLeft(approveAt) {
  const hours = hoursUntil(approveAt);
  const words =
    hours * 60 < 1 ? t("Approves any moment") : t("Approves {when}", { when: distance(approveAt) });
  return badge(words, hours < 24 ? "warn" : "accent");
}
