/** A secret's state, and its one reveal. The value lives in a dialog and nowhere else. */

import { h } from "../../shared/dom.js";
import { call, intakePath } from "../core/api.js";
import { change } from "../core/changes.js";
import { moment } from "../core/format.js";
import { isOwner } from "../core/session.js";
import { t } from "../core/text.js";
import { actorName } from "../core/words.js";
import { button } from "../ui/buttons.js";
import { copyable } from "../ui/copying.js";
import { ask, showOnce } from "../ui/dialogs.js";
import { glyph } from "../ui/icons.js";
import { notice } from "../ui/parts.js";

/** @import { Item } from "../types.js" */

/** @param {Item} item */
export const secretState = (item) => h("p", { class: "sealed" }, glyph("lock"), inWords(item));

/** @param {Item} item */
function inWords({ secret_state, revealed_at, revealed_by }) {
  if (revealed_at && revealed_by) {
    const values = { who: actorName(revealed_by), when: moment(revealed_at) };
    return t("Revealed by {who} on {when}. Handin no longer has it.", values);
  }
  if (secret_state === "lost")
    return t("Lost when a backup was restored, since backups hold no secrets.");
  return isOwner()
    ? t("Sealed. It can be revealed once, by you or by an agent that may read secrets.")
    : t("Sealed. Only the account's owner, or an agent that may read secrets, can reveal it.");
}

/** @type {(intakeId: string, item: Item) => HTMLElement | false} */
export const revealButton = (intakeId, item) =>
  item.secret_state === "sealed" &&
  isOwner() &&
  button(t("Reveal"), () => warn(intakeId, item), { look: "small", icon: "eye" });

/** @type {(intakeId: string, item: Item) => void} */
function warn(intakeId, item) {
  const send = async () => {
    const path = intakePath(intakeId, "items", item.key, "reveal");
    const { value } = await change(call("POST", path), t("The secret was revealed."));
    const lead = t("Save it somewhere safe now. Once you close this, it is gone.");
    showOnce({ title: t("Here is the secret"), lead }, copyable(item.label, value));
  };
  ask(
    { title: t("Reveal this secret?"), lead: item.label, action: t("Reveal it once"), send },
    notice(
      "warn",
      t("This works only once. Afterwards nobody can read it again, not even your agent."),
    ),
  );
}
