/** Notes to the client. Each is written beside the mail that it will become. */

import { fill } from "../../shared/dom.js";
import { asRefusal, call, intakePath } from "../core/api.js";
import { change } from "../core/changes.js";
import { t } from "../core/text.js";
import { button } from "../ui/buttons.js";
import { ask } from "../ui/dialogs.js";
import { textarea } from "../ui/fields.js";
import { afterTyping } from "../ui/forms.js";
import { mailView } from "../ui/mail.js";
import { box, hint, notice } from "../ui/parts.js";
import { clientsMessage } from "./remarks.js";
import { valueView } from "./values.js";

/** @import { Item } from "../types.js" */
/** @typedef {{title: string, draft?: string, send: (note: string | null) => Promise<unknown>}} Writing */

/** @type {(intakeId: string, item: Item, label: string, look?: string) => HTMLElement} */
export function revisionButton(intakeId, item, label, look = "") {
  /** @type {Writing["send"]} */
  const send = (note) =>
    call("POST", intakePath(intakeId, "revision"), { item_key: item.key, note });
  return button(label, () => write(intakeId, item, { title: label, send }), {
    look: `small ${look}`,
  });
}

/** @type {(intakeId: string, item: Item) => HTMLElement[]} */
export function heldNoteButtons(intakeId, item) {
  const path = intakePath(intakeId, "items", item.key, "held-note");
  const title = t("Review and send");
  /** @type {Writing} */
  const writing = {
    title,
    draft: item.held_note?.text,
    send: (note) => call("POST", path, { note, revision: item.revision }),
  };
  const drop = () =>
    change(call("DELETE", `${path}?revision=${item.revision}`), t("The note was dropped."));
  return [
    button(title, () => write(intakeId, item, writing), { look: "small primary" }),
    button(t("Drop the note"), drop, { look: "small" }),
  ];
}

/** @type {(intakeId: string, item: Item, writing: Writing) => void} */
function write(intakeId, item, { title, draft, send }) {
  const advice = t("It is mailed in your account's name, and the item opens again.");
  const field = textarea(t("Your note"), "note", {
    value: draft,
    required: true,
    maxlength: 2000,
    rows: 5,
    hint: advice,
  });
  ask(
    {
      title,
      lead: item.label,
      wide: true,
      action: t("Send the note"),
      send: ({ text }) => change(send(text("note")), t("The note is on its way.")),
    },
    box(
      "note-and-mail",
      box("stack", clientsMessage(item), field, presentAnswer(item)),
      livePreview(intakeId, item, field),
    ),
  );
}

/** @type {(intakeId: string, item: Item, field: HTMLElement) => HTMLElement} */
function livePreview(intakeId, item, field) {
  const shown = box("");
  /** @param {() => boolean} isLatest */
  const update = async (isLatest) => {
    const note = field.querySelector("textarea")?.value.trim() || "…";
    const path = intakePath(intakeId, "revision", "preview");
    const view = await call("POST", path, { item_key: item.key, note }).then(mailView, (error) =>
      notice("warn", asRefusal(error).message),
    );
    if (isLatest()) fill(shown, view);
  };
  afterTyping(field, update);
  update(() => !shown.firstChild);
  return box("field", hint(t("The mail that the client gets")), shown);
}

/** @param {Item} item */
const presentAnswer = (item) =>
  item.value !== undefined && box("field", hint(t("Handed in")), valueView(item, item.value));
