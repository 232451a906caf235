/** The two ways to go on without an item. */

import { call, intakePath } from "../core/api.js";
import { change } from "../core/changes.js";
import { t } from "../core/text.js";
import { button } from "../ui/buttons.js";
import { ask } from "../ui/dialogs.js";
import { textarea } from "../ui/fields.js";

/** @import { Item } from "../types.js" */

/** @type {(item: Item) => boolean} */
export const isOpen = ({ status, waived }) =>
  !waived && ["pending", "needs_revision"].includes(status);

/** @type {(intakeId: string, item: Item) => HTMLElement | false} */
export function waiveButton(intakeId, item) {
  const path = intakePath(intakeId, "items", item.key, "waive");
  const confirm = () =>
    ask(
      {
        title: t("Go on without “{label}”?", { label: item.label }),
        lead: t("It stops counting as missing, and reminders leave it out."),
        action: t("Waive"),
        send: ({ text }) =>
          change(call("POST", path, { reason: text("reason") }), t("The item is waived.")),
      },
      textarea(t("Reason (optional)"), "reason", { maxlength: 1000, rows: 2 }),
    );
  return isOpen(item) && button(t("Waive"), confirm, { look: "small" });
}

/** @type {(intakeId: string, item: Item) => HTMLElement | false} */
export function removeButton(intakeId, item) {
  const confirm = () =>
    ask({
      title: t("Remove “{label}”?", { label: item.label }),
      lead: t("The item leaves the intake, with anything that was typed into it but not sent."),
      action: t("Remove"),
      look: "destructive",
      send: () =>
        change(call("DELETE", intakePath(intakeId, "items", item.key)), t("The item is removed.")),
    });
  return !item.submitted_at && button(t("Remove"), confirm, { look: "danger" });
}
