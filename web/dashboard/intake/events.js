/** The timeline's events in plain words. */

import { day, moment } from "../core/format.js";
import { t } from "../core/text.js";
import { NO_REMINDER_REASONS, STALL_REASONS } from "../core/words.js";

/** @import { Happening, Intake } from "../types.js" */
/** @import { IconName } from "../ui/icons.js" */
/** @import { Tone } from "../ui/parts.js" */

/** @type {Record<string, [title: string, icon: IconName, tone?: Tone]>} */
export const EVENTS = {
  "intake.created": [t("Intake created"), "plus"],
  "intake.sent": [t("Intake sent"), "send"],
  "intake.updated": [t("Settings changed"), "sliders"],
  "intake.completed": [t("Intake completed"), "check", "good"],
  "intake.reopened": [t("Intake reopened"), "back"],
  "intake.archived": [t("Intake archived"), "archive"],
  "intake.erased": [t("Answers erased"), "trash"],
  "intake.stalled": [t("Intake stalled"), "pause", "bad"],
  "intake.revived": [t("Intake moving again"), "bell"],
  "intake.overdue": [t("Due date missed"), "clock", "warn"],
  "client.viewed": [t("Portal opened"), "eye"],
  "items.added": [t("Items added"), "plus"],
  "item.updated": [t("Item changed"), "edit"],
  "item.removed": [t("Item removed"), "trash"],
  "item.submitted": [t("Item handed in"), "inbox", "accent"],
  "item.withdrawn": [t("Answer taken back"), "back"],
  "item.approved": [t("Approved by silence"), "check", "good"],
  "item.waived": [t("Item waived"), "close"],
  "item.message": [t("Client's message"), "message", "warn"],
  "revision.requested": [t("Revision requested"), "edit", "warn"],
  "revision.held": [t("Agent's note held"), "edit"],
  "revision.dropped": [t("Agent's note dropped"), "close"],
  "decision.answered": [t("Decision made"), "fork", "good"],
  "task.done": [t("Task done"), "task", "good"],
  "secret.revealed": [t("Secret revealed"), "eye", "warn"],
  "secret.lost": [t("Secret lost"), "alert", "bad"],
  "link.replaced": [t("Link replaced"), "link"],
  "recipient.added": [t("Recipient added"), "person"],
  "recipient.removed": [t("Recipient removed"), "person"],
  "recipient.opted_out": [t("Stopped reminders"), "person", "warn"],
  "recipient.reinstated": [t("Address reinstated"), "person"],
  "chase.requested": [t("Extra reminder ordered"), "bell"],
  "chase.bounced": [t("Mail bounced"), "mail", "bad"],
  "reminder.planned": [t("Reminder planned"), "bell"],
  "reminder.none": [t("No reminder planned"), "bell"],
  "mail.sent": [t("Mail sent"), "mail", "accent"],
  "mail.skipped": [t("Mail not sent"), "mail", "warn"],
  "mail.soft_bounced": [t("Mail not delivered this time"), "mail", "warn"],
  "mail.delayed": [t("Mail delayed"), "mail", "warn"],
};

/** @type {Record<string, string>} */
const MAILS = {
  invitation: t("Invitation"),
  reminder: t("Reminder"),
  chase: t("Extra reminder"),
  revision: t("Note to the client"),
  new_items: t("New items"),
  new_link: t("New link"),
};

/** @type {Record<string, string>} */
const MAIL_REASONS = {
  archived: NO_REMINDER_REASONS.archived,
  nothing_missing: NO_REMINDER_REASONS.nothing_missing,
  bounced: t("Mail to this address bounced."),
  complained: t("The recipient reported a mail as spam."),
  opted_out: t("The recipient has stopped reminders."),
  too_many_mails: t("Several mails went out in a short time."),
  daily_cap: t("The account has reached its daily limit of mail."),
  quiet_hours: t("It is outside the client's working hours."),
  deferred: t("The mail server asked to try later."),
  outcome_unknown: t("The mail server did not confirm it."),
};

/** @type {(event: Happening, intake: Intake) => {title: string, icon: IconName, tone?: Tone, detail: string}} */
export function describe(event, { items }) {
  const [title, icon, tone] = EVENTS[event.event] ?? [event.event, "clock"];
  /** @type {string[]} */
  const keys = event.item_keys ?? (event.item_key ? [event.item_key] : []);
  const details = [
    ...keys.map((key) => items.find((item) => item.key === key)?.label ?? key),
    event.unavailable && t("“I don't have this”"),
    MAILS[event.mail],
    event.recipient,
    event.next_reminder_at && moment(event.next_reminder_at),
    event.due_date && day(event.due_date),
    reason(event),
  ];
  return { title, icon, tone, detail: details.filter(Boolean).join(" · ") };
}

/** @param {Happening} event */
function reason({ event, reason: code, mail }) {
  if (event === "intake.stalled") return STALL_REASONS[code];
  if (event === "chase.bounced") return code === "complaint" && MAIL_REASONS.complained;
  if (event === "reminder.none") return NO_REMINDER_REASONS[code];
  return mail && code && (MAIL_REASONS[code] ?? code);
}
