/** What happened to an intake, newest first, with each mail as it was sent. */

import { h } from "../../shared/dom.js";
import { get, intakePath } from "../core/api.js";
import { moment } from "../core/format.js";
import { t } from "../core/text.js";
import { actorName } from "../core/words.js";
import { button } from "../ui/buttons.js";
import { show } from "../ui/dialogs.js";
import { mailView } from "../ui/mail.js";
import { box, emblem, hint } from "../ui/parts.js";
import { describe } from "./events.js";

/** @import { Happening, Intake } from "../types.js" */

/** @param {Intake} intake */
export async function timeline(intake) {
  const events = await allEvents(intake.intake_id);
  return h(
    "ol",
    { class: "card timeline" },
    events.reverse().map((event) => step(intake, event)),
  );
}

/** @type {(intakeId: string, after?: number) => Promise<Happening[]>} */
async function allEvents(intakeId, after = 0) {
  const { events, has_more } = await get(intakePath(intakeId, "events"), { after });
  return has_more ? [...events, ...(await allEvents(intakeId, events.at(-1).seq))] : events;
}

/** @type {(intake: Intake, event: Happening) => HTMLElement} */
function step(intake, event) {
  const { icon, tone, title, detail } = describe(event, intake);
  const words = event.note ?? event.text ?? (event.event === "item.waived" && event.reason);
  const read = () => showMail(intake.intake_id, event.mail_id, title);
  return h(
    "li",
    {},
    emblem(icon, tone),
    box(
      "titles",
      h("p", {}, h("strong", {}, title), detail && ` · ${detail}`),
      !!words && h("blockquote", { class: "quotation written" }, words),
      hint(`${moment(event.created_at)} · ${actorName(event.actor)}`),
    ),
    event.mail_id && button(t("Read the mail"), read, { look: "small" }),
  );
}

/** @type {(intakeId: string, mailId: string, title: string) => Promise<void>} */
async function showMail(intakeId, mailId, title) {
  const mail = await get(intakePath(intakeId, "mails", mailId));
  show({ title, lead: moment(mail.sent_at) }, mailView(mail));
}
