/** A card for each kind of need, with what it takes to deal with it in place. */

import { fill, h } from "../../shared/dom.js";
import { asRefusal, get, intakePath } from "../core/api.js";
import { moment } from "../core/format.js";
import { counted, t } from "../core/text.js";
import { STALL_REASONS } from "../core/words.js";
import { archiveButton } from "../intake/ending.js";
import { addRecipientButton, reinstateButton } from "../intake/recipients.js";
import { cadenceButton, chaseButton } from "../intake/reminders.js";
import { answer } from "../items/card.js";
import { waiveButton } from "../items/giving-up.js";
import { decisionForm, tickButton } from "../items/own.js";
import { clientsMessage, heldNote, timeLeft } from "../items/remarks.js";
import { heldNoteButtons, revisionButton } from "../items/revision.js";
import { revealButton, secretState } from "../items/secret.js";
import { logButton, switchButton, trouble } from "../settings/deliveries.js";
import { box, emblem, hint } from "../ui/parts.js";

/** @import { Children } from "../../shared/dom.js" */
/** @import { Intake, Item, Need, Webhook } from "../types.js" */
/** @import { IconName } from "../ui/icons.js" */
/** @import { Tone } from "../ui/parts.js" */
/** @typedef {{name: string, icon: IconName, tone: Tone}} Mark */

/** @type {(draw: (intakeId: string, item: Item) => HTMLElement) => (need: Need) => HTMLElement[]} */
const eachItem = (draw) => (need) => need.items.map((item) => draw(need.intake_id, item));

/** @type {(item: Item, ...children: Children[]) => HTMLElement} */
const block = ({ label, help }, ...children) =>
  box(
    "stack",
    box("titles", h("h3", { class: "question" }, label), !!help && hint(help)),
    ...children,
  );

/** @type {(label: string, ...actions: Children[]) => HTMLElement} */
const line = (label, ...actions) => box("line", h("h3", {}, label), box("row", ...actions));

/** @type {Record<string, Mark & {body: (need: Need) => Children}>} */
export const KINDS = {
  held_note: {
    name: t("Agent's note"),
    icon: "edit",
    tone: "warn",
    body: eachItem((id, item) =>
      block(item, heldNote(item), answerOnDemand(id, item), box("row", heldNoteButtons(id, item))),
    ),
  },
  message: {
    name: t("Client's message"),
    icon: "message",
    tone: "warn",
    body: eachItem((id, item) =>
      block(
        item,
        clientsMessage(item),
        box("row", revisionButton(id, item, t("Reply"), "primary"), waiveButton(id, item)),
      ),
    ),
  },
  decision: {
    name: t("Decision"),
    icon: "fork",
    tone: "accent",
    body: eachItem((id, item) => block(item, decisionForm(id, item))),
  },
  stuck_mail: { name: t("Mail is not leaving"), icon: "mail", tone: "bad", body: stuck },
  bounce: { name: t("Mail bounced"), icon: "mail", tone: "bad", body: bounced },
  stalled: { name: t("Stalled"), icon: "pause", tone: "bad", body: stalled },
  lost_secret: {
    name: t("Lost secret"),
    icon: "alert",
    tone: "bad",
    body: eachItem((id, item) =>
      block(
        item,
        secretState(item),
        box("row", revisionButton(id, item, t("Ask again"), "primary")),
      ),
    ),
  },
  approval: {
    name: t("Approves by silence"),
    icon: "clock",
    tone: "",
    body: eachItem((id, item) =>
      box(
        "stack close",
        line(
          item.label,
          item.approve_at && timeLeft(item.approve_at),
          revisionButton(id, item, t("Request a revision")),
        ),
        answerOnDemand(id, item),
      ),
    ),
  },
  sealed_secret: {
    name: t("Sealed secret"),
    icon: "lock",
    tone: "",
    body: eachItem((id, item) =>
      box("stack", line(item.label, revealButton(id, item)), secretState(item)),
    ),
  },
  task: {
    name: t("Task"),
    icon: "task",
    tone: "",
    body: eachItem((id, item) =>
      box("", line(item.label, tickButton(id, item)), !!item.help && hint(item.help)),
    ),
  },
};

/** @param {Need} need */
export function needCard(need) {
  const { kind, intake_id, project_name, client_name, more_items } = need;
  const href = `#${intakePath(intake_id)}`;
  const about = [h("a", { href }, project_name), ` · ${client_name}`];
  const more = counted(more_items, "{count} more in this intake", "{count} more in this intake");
  const rest = more_items > 0 && hint(h("a", { href }, more));
  return card(`${kind}-${intake_id}`, KINDS[kind], about, KINDS[kind].body(need), rest);
}

/** @param {Webhook} webhook */
export function webhookCard(webhook) {
  const next = webhook.active ? t("Handin keeps trying.") : t("Handin has switched it off.");
  const actions = box(
    "row",
    !webhook.active && switchButton(webhook, "small primary"),
    logButton(webhook),
  );
  return card(
    webhook.id,
    { name: t("Webhook failing"), icon: "plug", tone: "bad" },
    h("a", { href: "#/settings/webhooks" }, new URL(webhook.url).host),
    box("stack", h("p", {}, `${trouble(webhook.last_error)} ${next}`), actions),
  );
}

/** @type {(place: string, mark: Mark, about: Children, ...body: Children[]) => HTMLElement} */
const card = (place, { name, icon, tone }, about, ...body) =>
  h(
    "li",
    { class: "card need", "data-place": place, tabindex: -1 },
    emblem(icon, tone),
    box("need-top", h("h2", { class: tone }, name), hint(about)),
    box("need-body", ...body),
  );

/** @param {Need} need */
function stalled({ intake_id: id, items, stall_reason }) {
  const mayBeMailed = stall_reason === "max_reminders";
  const ways = [
    mayBeMailed && chaseButton(id, "small primary"),
    mayBeMailed && cadenceButton(id, t("Change the reminders"), "small"),
    addRecipientButton(id, t("Add a recipient"), "small"),
    archiveButton(id, "small"),
  ];
  const why = box("stack", h("p", {}, STALL_REASONS[stall_reason ?? ""]), box("row", ways));
  return [why, ...items.map((item) => line(item.label, waiveButton(id, item)))];
}

/** @param {Need} need */
function stuck({ at }) {
  const what = t("Mail to this client has been failing since {when}. Handin keeps trying.", {
    when: moment(at ?? ""),
  });
  const advice = t(
    "Whoever runs Handin finds the reason in its log. Meanwhile, give the client the link yourself.",
  );
  return box("stack", h("p", {}, what), hint(advice));
}

/** @param {Need} need */
function bounced({ intake_id: id, recipients }) {
  const dead = recipients.filter((recipient) => recipient.bounced_at);
  const outlook = recipients.some((one) => !one.bounced_at && !one.opted_out_at)
    ? t("The other recipients still get mail.")
    : t("Nobody is getting mail about this intake.");
  return [
    ...dead.map((recipient) => line(recipient.email, reinstateButton(id, recipient, "small"))),
    box("line", h("p", {}, outlook), addRecipientButton(id, t("Add a recipient"), "small primary")),
  ];
}

/** @type {(intakeId: string, item: Item) => HTMLElement | false} Answers can be long, so needs leave them out. */
function answerOnDemand(intakeId, { key, type, submitted_at }) {
  const shown = box("stack");
  const load = async () => {
    try {
      /** @type {Intake} */
      const { items } = await get(intakePath(intakeId));
      fill(shown, ...items.filter((item) => item.key === key).map(answer));
    } catch (error) {
      fill(shown, hint(asRefusal(error).message));
    }
  };
  const opener = h("summary", {}, t("Show the answer"));
  const fold = h(
    "details",
    { class: "fold", ontoggle: ({ target }) => target.open && load() },
    opener,
    shown,
  );
  return type !== "secret" && !!submitted_at && fold;
}
