/** One intake: its answers or its timeline, beside its reminders, recipients and details. */

import { h } from "../../shared/dom.js";
import { call, get, intakePath } from "../core/api.js";
import { change } from "../core/changes.js";
import { day } from "../core/format.js";
import { hasKeptMail, isOwner, me } from "../core/session.js";
import { t } from "../core/text.js";
import { STALL_REASONS } from "../core/words.js";
import { itemCard } from "../items/card.js";
import { button, menu } from "../ui/buttons.js";
import { glyph } from "../ui/icons.js";
import { box, heading, notice, tabs } from "../ui/parts.js";
import { addItemsButton } from "./adding.js";
import { detailsPanel } from "./details.js";
import { archiveButton, deleteButton } from "./ending.js";
import { zipButton } from "./export.js";
import { portalLinkButton, replaceLinkButton } from "./link.js";
import { recipientsPanel } from "./recipients.js";
import { chaseButton, remindersPanel } from "./reminders.js";
import { dueDate, progressBar, statusBadge } from "./standing.js";
import { timeline } from "./timeline.js";

/** @import { Intake, Item, Screen, Visit } from "../types.js" */

/** @type {(visit: Visit) => Promise<Screen>} */
export async function intakeScreen({ parts: [id, tab] }) {
  /** @type {Intake} */
  const intake = await get(intakePath(id));
  const [answersAt, timelineAt] = [`#${intakePath(id)}`, `#${intakePath(id, "timeline")}`];
  const isTimeline = tab === "timeline";
  const body = box(
    "stack",
    tabs(
      t("Intake"),
      [
        [answersAt, t("Answers")],
        [timelineAt, t("Timeline")],
      ],
      isTimeline ? timelineAt : answersAt,
    ),
    isTimeline ? await timeline(intake) : answers(intake),
  );
  const aside = h(
    "aside",
    { class: "stack" },
    remindersPanel(intake),
    recipientsPanel(intake),
    detailsPanel(intake),
  );
  return {
    title: intake.project_name,
    content: [top(intake), warning(intake), box("with-aside", body, aside)],
    isLive: true,
  };
}

/** @param {Intake} intake */
function top(intake) {
  const { project_name, client, due_date, status } = intake;
  const standing = box(
    "row standing",
    statusBadge(intake),
    h("span", {}, client.name),
    due_date && dueDate(due_date, status),
    progressBar(intake.progress),
  );
  return box(
    "stack close",
    h("a", { href: "#/intakes", class: "back" }, glyph("back"), t("Intakes")),
    heading(project_name, standing, actions(intake)),
  );
}

/** @param {Intake} intake */
function actions(intake) {
  const { intake_id: id, status, sent_at, erased_at } = intake;
  const isLive = status !== "archived";
  const send = () =>
    change(call("POST", intakePath(id, "send")), t("The invitation is on its way."));
  const others = [
    !erased_at && zipButton(id),
    isLive && replaceLinkButton(id),
    isLive && archiveButton(id),
    isOwner() && deleteButton(intake),
  ];
  return [
    isLive && !sent_at && button(t("Send the invitation"), send, { look: "primary", icon: "send" }),
    isLive && sent_at && status !== "completed" && chaseButton(id),
    isLive && portalLinkButton(intake),
    menu(t("More actions"), others, ""),
  ];
}

/** @param {Intake} intake */
function warning({ erased_at, stall_reason, status }) {
  if (erased_at)
    return notice("", t("Its answers and files were erased on {date}.", { date: day(erased_at) }));
  if (status === "archived")
    return notice("", t("This intake is archived and can no longer change."));
  if (stall_reason) return notice("bad", STALL_REASONS[stall_reason]);
  if (status === "draft") return notice("", t("This is a draft. The client has not been mailed."));
  if (status !== "sent" || me.mail_leaves) return null;
  return notice(
    "warn",
    t("No mail leaves this Handin yet, so give the client their link yourself."),
    hasKeptMail() && [" ", h("a", { href: "#/mail" }, t("Read the kept mail"))],
  );
}

/** @param {Intake} intake */
function answers(intake) {
  /** @type {(title: string, items: Item[]) => HTMLElement | false} */
  const group = (title, items) =>
    items.length > 0 &&
    h(
      "section",
      { class: "stack close" },
      h("h2", { class: "eyebrow" }, title),
      h(
        "ul",
        { class: "card flush" },
        items.map((item) => itemCard(intake, item)),
      ),
    );
  return [
    group(
      t("For your team"),
      intake.items.filter((item) => item.assignee === "owner"),
    ),
    group(
      t("From the client"),
      intake.items.filter((item) => item.assignee === "client"),
    ),
    intake.status !== "archived" && box("row", addItemsButton(intake)),
  ];
}
