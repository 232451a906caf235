/** Who is mailed about an intake. */

import { h } from "../../shared/dom.js";
import { call, intakePath } from "../core/api.js";
import { change } from "../core/changes.js";
import { t } from "../core/text.js";
import { button, menu } from "../ui/buttons.js";
import { ask } from "../ui/dialogs.js";
import { input } from "../ui/fields.js";
import { badge, entries, entry, hint, panel } from "../ui/parts.js";

/** @import { Intake, Recipient } from "../types.js" */

/** @param {Intake} intake */
export function recipientsPanel(intake) {
  const isLive = intake.status !== "archived";
  const action = isLive && addRecipientButton(intake.intake_id, t("Add"), "small quiet");
  const rows = intake.recipients.map((one) => entry(about(one), isLive && choices(intake, one)));
  return rows.length > 0 && panel({ title: t("Recipients"), action }, entries(rows));
}

/** @param {Recipient} recipient */
const about = ({ email, name, bounced_at, opted_out_at, complained }) => [
  h("p", {}, name ?? email),
  name && hint(email),
  bounced_at && badge(t("Mail bounced"), "bad"),
  opted_out_at && badge(complained ? t("Reported as spam") : t("Stopped reminders"), "warn"),
];

/** @type {(intake: Intake, recipient: Recipient) => HTMLElement | false} */
const choices = ({ intake_id, client }, recipient) =>
  menu(t("More: {name}", { name: recipient.email }), [
    (recipient.complained || !!recipient.bounced_at) && reinstateButton(intake_id, recipient),
    recipient.email !== client.email && removeButton(intake_id, recipient),
  ]);

/** @type {(intakeId: string, label: string, look: string) => HTMLElement} */
export function addRecipientButton(intakeId, label, look) {
  const title = t("Add a recipient");
  /** @param {unknown} body */
  const add = (body) =>
    change(call("POST", intakePath(intakeId, "recipients"), body), t("The recipient is added."));
  const open = () =>
    ask(
      {
        title,
        lead: t("They get a link of their own, and the reminders."),
        action: t("Add"),
        send: ({ text }) => add({ email: text("email"), name: text("name") }),
      },
      input(t("Email"), "email", { type: "email", required: true }),
      input(t("Name (optional)"), "name", { maxlength: 200 }),
    );
  return button(label, open, { look, name: title });
}

/** @type {(intakeId: string, recipient: Recipient, look?: string) => HTMLElement} */
export function reinstateButton(intakeId, { email, complained }, look) {
  const path = intakePath(intakeId, "recipients", email, "reinstate");
  const reinstate = () => change(call("POST", path), t("Handin will mail this address again."));
  const confirm = () =>
    ask({
      title: t("Mail {email} again?", { email }),
      lead: t("They reported a mail as spam. Go on only if they have asked you to."),
      action: t("Mail them again"),
      send: reinstate,
    });
  return button(t("Try this address again"), complained ? confirm : reinstate, { look });
}

/** @type {(intakeId: string, recipient: Recipient) => HTMLElement} */
function removeButton(intakeId, { email }) {
  const confirm = () =>
    ask({
      title: t("Remove “{label}”?", { label: email }),
      lead: t("Their link stops working, and they get no more mail."),
      action: t("Remove"),
      look: "destructive",
      send: () =>
        change(
          call("DELETE", intakePath(intakeId, "recipients", email)),
          t("The recipient is removed."),
        ),
    });
  return button(t("Remove"), confirm, { look: "danger" });
}
