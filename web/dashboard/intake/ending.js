/** Archiving and deleting. Neither can be undone. */

import { call, intakePath } from "../core/api.js";
import { change } from "../core/changes.js";
import { t } from "../core/text.js";
import { button } from "../ui/buttons.js";
import { ask } from "../ui/dialogs.js";
import { tell } from "../ui/news.js";

/** @import { Intake } from "../types.js" */

/** @type {(intakeId: string, look?: string) => HTMLElement} */
export function archiveButton(intakeId, look = "") {
  const confirm = () =>
    ask({
      title: t("Archive this intake?"),
      lead: t(
        "Reminders stop and the client's link closes. You keep the answers, but cannot reopen it.",
      ),
      action: t("Archive"),
      send: () =>
        change(call("POST", intakePath(intakeId, "archive")), t("The intake is archived.")),
    });
  return button(t("Archive"), confirm, { look, icon: "archive" });
}

/** @param {Intake} intake */
export function deleteButton({ intake_id, project_name }) {
  const send = async () => {
    await call("DELETE", intakePath(intake_id));
    location.replace("#/intakes");
    tell(t("This intake was deleted."));
  };
  const confirm = () =>
    ask({
      title: t("Delete “{name}”?", { name: project_name }),
      lead: t("Its answers, files, secrets and timeline are deleted for good."),
      action: t("Delete for good"),
      look: "destructive",
      send,
    });
  return button(t("Delete"), confirm, { look: "danger", icon: "trash" });
}
