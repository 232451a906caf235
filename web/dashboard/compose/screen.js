/** Creating an intake without an agent. */

import { h } from "../../shared/dom.js";
import { call, get, intakePath } from "../core/api.js";
import { refresh } from "../core/changes.js";
import { language, t } from "../core/text.js";
import { SCHEDULES } from "../core/words.js";
import { briefField, dueField, folderField, languageField, zoneField } from "../intake/rules.js";
import { button } from "../ui/buttons.js";
import { ask } from "../ui/dialogs.js";
import { checkbox, Entered, input, select, sideBySide } from "../ui/fields.js";
import { afterTyping, form, stopsEnter } from "../ui/forms.js";
import { tell } from "../ui/news.js";
import { box, heading, hint, panel } from "../ui/parts.js";
import { ItemEditor } from "./editor.js";
import { Preview } from "./preview.js";

/** @import { Account, Folder, Screen, Template } from "../types.js" */

/** @type {Screen | null} Kept once it is typed into, so that a look elsewhere loses nothing. */
let unfinished = null;

addEventListener("beforeunload", (event) => unfinished && event.preventDefault());

export async function composeScreen() {
  if (unfinished) return unfinished;
  const [account, { folders }, { templates }] = await Promise.all([
    get("/account"),
    get("/folders"),
    get("/templates", { language }),
  ]);
  const title = t("New intake");
  const lead = t("List what you need. Handin mails the client a link and does the reminding.");
  const body = composer(account, folders, templates);
  const fresh = { title, content: [heading(title, lead), body] };
  body.addEventListener("input", () => {
    unfinished = fresh;
  });
  return fresh;
}

/** @type {(account: Account, folders: Folder[], templates: Template[]) => HTMLElement} */
function composer(account, folders, templates) {
  const [editor, preview] = [new ItemEditor(), new Preview()];
  // With it, pressing again after a lost reply cannot invite the client twice.
  const idempotencyKey = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const read = () => definition(new Entered(fields), editor);
  /** @type {HTMLFormElement} */
  const fields = form(
    {
      action: t("Create the intake"),
      send: ({ has }) => create({ ...read(), send: has("send") }, idempotencyKey),
      beside: button(t("Start over"), startOver, { look: "plain" }),
    },
    panel({ title: t("Project and client") }, clientFields(account)),
    panel(
      { title: t("What to ask for") },
      starters(templates, editor, () => read().client.language),
      editor.element,
    ),
    panel({ title: t("Sending") }, sendingFields(account, folders)),
    preview.warnings,
  );
  fields.addEventListener("keydown", stopsEnter);
  afterTyping(fields, (isLatest) => preview.update(read(), isLatest));
  preview.update(read());
  return box("composer", fields, preview.element);
}

/** @param {Account} account */
const clientFields = (account) => [
  input(t("Project"), "project_name", { required: true, maxlength: 200 }),
  sideBySide(
    input(t("Client's name"), "client.name", { required: true, maxlength: 200 }),
    input(t("Client's email"), "client.email", { type: "email", required: true }),
  ),
  sideBySide(
    languageField("client.language", account.language),
    zoneField("client.timezone", account.timezone),
  ),
  briefField(),
];

/** @type {(account: Account, folders: Folder[]) => HTMLElement[]} */
const sendingFields = (account, folders) => [
  sideBySide(dueField(), folderField(folders)),
  select(t("Reminders"), "chase_schedule", Object.entries(SCHEDULES), {
    value: account.chase_schedule,
  }),
  checkbox(t("Mail the invitation now"), "send", {
    checked: true,
    hint: t("Otherwise it is saved as a draft."),
  }),
];

/** @type {(templates: Template[], editor: ItemEditor, clientLanguage: () => string | null) => HTMLElement} */
function starters(templates, editor, clientLanguage) {
  /** @param {string} slug */
  const include = async (slug) => {
    /** @type {{templates: Template[]}} */
    const translated = await get("/templates", { language: clientLanguage() });
    editor.include(translated.templates.find((template) => template.slug === slug)?.items ?? []);
  };
  const buttons = templates.map(({ slug, name }) =>
    button(name, () => include(slug), { look: "small" }),
  );
  return h(
    "div",
    { class: "starters stack close" },
    hint(t("Start from a template, or write your own list.")),
    box("row", buttons),
  );
}

/** @param {Entered} entered @param {ItemEditor} editor */
const definition = ({ text }, editor) => ({
  project_name: text("project_name"),
  client: {
    name: text("client.name"),
    email: text("client.email"),
    language: text("client.language"),
    timezone: text("client.timezone"),
  },
  client_brief: text("client_brief"),
  due_date: text("due_date"),
  folder_id: text("folder_id"),
  chase_schedule: text("chase_schedule"),
  items: editor.read(),
});

/** @type {(body: object, idempotencyKey: string) => Promise<void>} */
async function create(body, idempotencyKey) {
  const { intake_id } = await call("POST", "/intakes", body, { "Idempotency-Key": idempotencyKey });
  unfinished = null;
  location.hash = intakePath(intake_id);
  tell(t("The intake is created."));
}

const startOver = () =>
  ask({
    title: t("Start over?"),
    lead: t("All that you have entered here is cleared."),
    action: t("Start over"),
    look: "destructive",
    send: () => {
      unfinished = null;
      refresh();
    },
  });
