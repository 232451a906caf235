/** An intake's particulars, and editing them. */

import { h } from "../../shared/dom.js";
import { call, get, intakePath } from "../core/api.js";
import { change } from "../core/changes.js";
import { day } from "../core/format.js";
import { counted, t } from "../core/text.js";
import { button } from "../ui/buttons.js";
import { ask } from "../ui/dialogs.js";
import { input, sideBySide, textarea } from "../ui/fields.js";
import { facts, panel, when } from "../ui/parts.js";
import {
  approvalField,
  briefField,
  dueField,
  folderField,
  languageField,
  zoneField,
} from "./rules.js";

/** @import { Folder, Intake } from "../types.js" */
/** @import { Entered } from "../ui/fields.js" */

/** @param {Intake} intake */
export function detailsPanel(intake) {
  const { client_last_seen: seen, auto_approve_hours: hours } = intake;
  const style = { look: "small quiet", name: t("Edit the details") };
  const action = intake.status !== "archived" && button(t("Edit"), () => edit(intake), style);
  /** @param {string | null} text */
  const written = (text) => text && h("p", { class: "written" }, text);
  return panel(
    { title: t("Details"), action },
    facts([
      [t("Created"), day(intake.created_at)],
      [t("Last opened"), seen ? when(seen) : t("Not yet")],
      [
        t("Silence approves"),
        hours ? counted(hours, "After {count} hour", "After {count} hours") : t("Never"),
      ],
      [t("Phone"), intake.client.phone],
      [t("Brief"), written(intake.client_brief)],
      [t("Private note"), written(intake.owner_note)],
    ]),
  );
}

/** @param {Intake} intake */
async function edit(intake) {
  const { folders } = await get("/folders");
  /** @param {Entered} entered */
  const send = (entered) =>
    change(call("PATCH", intakePath(intake.intake_id), changed(intake, entered)), t("Saved."));
  ask({ title: t("Edit the details"), action: t("Save"), send }, fields(intake, folders));
}

/** @type {(intake: Intake, folders: Folder[]) => HTMLElement[]} */
const fields = ({ client, ...intake }, folders) => [
  sideBySide(
    input(t("Project"), "project_name", {
      value: intake.project_name,
      required: true,
      maxlength: 200,
    }),
    input(t("Client's name"), "client.name", {
      value: client.name,
      required: true,
      maxlength: 200,
    }),
  ),
  sideBySide(dueField(intake.due_date), folderField(folders, intake.folder_id)),
  sideBySide(
    languageField("client.language", client.language),
    zoneField("client.timezone", client.timezone),
  ),
  briefField(intake.client_brief),
  textarea(t("Private note"), "owner_note", {
    value: intake.owner_note,
    maxlength: 5000,
    rows: 2,
    hint: t("The client never sees it."),
  }),
  approvalField(intake.auto_approve_hours),
];

/**
 * Only what differs, so that saving undoes nothing that an agent changed meanwhile.
 * @type {(intake: Intake, entered: Entered) => object}
 */
function changed(intake, { text }) {
  /** @type {(old: Record<string, any>, names: string[], prefix?: string) => [string, unknown][]} */
  const differing = (old, names, prefix = "") =>
    names
      .filter((name) => (text(prefix + name) ?? "") !== String(old[name] ?? ""))
      .map((name) => [name, text(prefix + name)]);
  const own = differing(intake, [
    "project_name",
    "due_date",
    "folder_id",
    "client_brief",
    "owner_note",
    "auto_approve_hours",
  ]);
  const client = differing(intake.client, ["name", "language", "timezone"], "client.");
  return Object.fromEntries(client.length ? [...own, ["client", Object.fromEntries(client)]] : own);
}
