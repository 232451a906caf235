/** The next reminder and why, reminding out of turn, and changing the cadence. */

import { h } from "../../shared/dom.js";
import { call, get, intakePath } from "../core/api.js";
import { change } from "../core/changes.js";
import { moment } from "../core/format.js";
import { counted, t } from "../core/text.js";
import { NO_REMINDER_REASONS, SCHEDULES } from "../core/words.js";
import { button } from "../ui/buttons.js";
import { ask } from "../ui/dialogs.js";
import { checkbox, input, select, shownWhile, sideBySide } from "../ui/fields.js";
import { box, hint, panel } from "../ui/parts.js";
import { capField, readCap } from "./rules.js";

/** @import { Intake } from "../types.js" */
/** @import { Entered } from "../ui/fields.js" */

/** @type {Record<string, {name: string, every: (count: number) => string}>} */
const UNITS = {
  days: { name: t("days"), every: (count) => counted(count, "Every day", "Every {count} days") },
  hours: {
    name: t("hours"),
    every: (count) => counted(count, "Every hour", "Every {count} hours"),
  },
  minutes: {
    name: t("minutes"),
    every: (count) => counted(count, "Every minute", "Every {count} minutes"),
  },
};

/** @param {Intake} intake */
export function remindersPanel(intake) {
  const { intake_id, status, next_reminder_at: next, no_reminder_reason = "" } = intake;
  const action = status !== "archived" && cadenceButton(intake_id, t("Change"), "small quiet");
  return panel(
    { title: t("Next reminder"), action },
    box(
      "titles",
      h("p", { class: "figure" }, next ? moment(next) : t("None planned")),
      hint(next ? why(intake) : NO_REMINDER_REASONS[no_reminder_reason]),
    ),
  );
}

/** @param {Intake} intake */
function why(intake) {
  const { chase_schedule, chase_interval, chase_interval_unit, max_reminders: cap } = intake;
  const rhythm = SCHEDULES[chase_schedule] ?? UNITS[chase_interval_unit].every(chase_interval);
  const limit =
    cap !== "unlimited" && counted(cap, "At most {count} reminder.", "At most {count} reminders.");
  return [`${rhythm}.`, timeOfDay(intake), limit].filter(Boolean).join(" ");
}

/** @param {Intake} intake */
function timeOfDay({ chase_at_time: time, respect_quiet_hours, client: { timezone: zone } }) {
  if (time) return t("At {time} for the client ({zone}).", { time, zone });
  return respect_quiet_hours && t("Only in the client's working hours ({zone}).", { zone });
}

/** @type {(intakeId: string, look?: string) => HTMLElement} */
export function chaseButton(intakeId, look) {
  const confirm = () =>
    ask({
      title: t("Remind the client now?"),
      lead: t("Each recipient is mailed a list of what is still missing."),
      action: t("Send the reminder"),
      send: () =>
        change(call("POST", intakePath(intakeId, "chase")), t("The reminder is on its way.")),
    });
  return button(t("Remind now"), confirm, { look, icon: "bell" });
}

/** @type {(intakeId: string, label: string, look: string) => HTMLElement} */
export function cadenceButton(intakeId, label, look) {
  const [title, path] = [t("Change the reminders"), intakePath(intakeId)];
  /** @param {Entered} entered */
  const send = (entered) => change(call("PATCH", path, readCadence(entered)), t("Saved."));
  const open = async () => ask({ title, action: t("Save"), send }, cadenceFields(await get(path)));
  return button(label, open, { look, name: title });
}

/** @param {Intake} intake */
function cadenceFields(intake) {
  const choices = Object.entries({ ...SCHEDULES, custom: t("At a fixed interval") });
  const schedule = select(t("Reminders"), "chase_schedule", choices, {
    value: intake.chase_schedule,
  });
  const interval = sideBySide(
    input(t("Interval"), "chase_interval", {
      type: "number",
      min: 1,
      required: true,
      value: intake.chase_interval,
    }),
    select(
      t("Unit"),
      "chase_interval_unit",
      Object.entries(UNITS).map(([unit, { name }]) => [unit, name]),
      { value: intake.chase_interval_unit },
    ),
  );
  return [
    schedule,
    shownWhile(schedule, ["custom"], interval),
    sideBySide(
      capField(intake.max_reminders),
      input(t("Time of day (optional)"), "chase_at_time", {
        type: "time",
        value: intake.chase_at_time,
        hint: t("The client's time."),
      }),
    ),
    checkbox(t("Only in the client's working hours"), "respect_quiet_hours", {
      checked: intake.respect_quiet_hours,
      hint: t("Not at night, at weekends or on public holidays."),
    }),
  ];
}

/** @param {Entered} entered */
const readCadence = (entered) => ({
  chase_schedule: entered.text("chase_schedule"),
  chase_interval: entered.number("chase_interval"),
  chase_interval_unit: entered.text("chase_interval_unit"),
  chase_at_time: entered.text("chase_at_time"),
  respect_quiet_hours: entered.has("respect_quiet_hours"),
  max_reminders: readCap(entered),
});
