/** What the API's codes are called, where more than one screen needs them. */

import { language, t } from "./text.js";

/** @import { Actor } from "../types.js" */
/** @typedef {Record<string, string>} Words */

/** @type {Words} */
export const INTAKE_STATUSES = {
  draft: t("Draft"),
  sent: t("Sent"),
  in_progress: t("In progress"),
  stalled: t("Stalled"),
  completed: t("Completed"),
  archived: t("Archived"),
};

/** @type {Words} */
export const STALL_REASONS = {
  max_reminders: t("Every reminder has gone out, and items are still missing."),
  no_recipients: t("No recipient can be mailed any more."),
  items_unavailable: t("The client does not have what is still missing."),
};

/** @type {Words} */
export const NO_REMINDER_REASONS = {
  not_sent: t("Reminders start once the intake is sent."),
  invitation_delayed: t("The invitation has not left yet."),
  archived: t("The intake is archived."),
  completed: t("Everything required is in."),
  nothing_missing: t("Nothing is missing."),
  schedule_off: t("Reminders are switched off."),
  awaiting_answer: t("The client is waiting for your reply."),
  max_reminders: t("The last reminder has gone out."),
  stalled: t("The intake has stalled."),
};

/** @type {Words} */
export const SCHEDULES = {
  default: t("After 2, 5 and 9 days, then weekly"),
  gentle: t("After 3 and 8 days, then every two weeks"),
  aggressive: t("After 1, 3 and 5 days, then every other day"),
  off: t("No reminders"),
};

const names = new Intl.DisplayNames(language, { type: "language" });

/** @type {[code: string, name: string][]} Those of the portal and its mail. */
export const CLIENT_LANGUAGES = "cs de en es fr hu it nl pl pt sk uk"
  .split(" ")
  .map((code) => [code, names.of(code) ?? code]);

/** @param {Actor} actor */
export function actorName({ type, name }) {
  if (type === "key") return t("{name} (agent)", { name });
  return type === "link" ? t("Someone with the shared link") : name;
}
