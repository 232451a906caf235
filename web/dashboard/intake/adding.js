/** Asking for more in an intake that exists. */

import { ItemEditor } from "../compose/editor.js";
import { call, intakePath } from "../core/api.js";
import { change } from "../core/changes.js";
import { t } from "../core/text.js";
import { button } from "../ui/buttons.js";
import { ask } from "../ui/dialogs.js";

/** @import { Intake } from "../types.js" */

/** @param {Intake} intake */
export function addItemsButton({ intake_id, items, sent_at }) {
  const title = t("Add items");
  const open = () => {
    const editor = new ItemEditor(items.map((item) => item.key));
    const send = () =>
      change(
        call("POST", intakePath(intake_id, "items"), { items: editor.read() }),
        t("The items are added."),
      );
    const lead = sent_at ? t("The client is mailed about those that are theirs.") : undefined;
    ask({ title, lead, action: title, send }, editor.element);
  };
  return button(title, open, { icon: "plus" });
}
