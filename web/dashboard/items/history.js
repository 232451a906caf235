/** The answers that an item had before its present one. */

import { h } from "../../shared/dom.js";
import { get, intakePath } from "../core/api.js";
import { moment } from "../core/format.js";
import { t } from "../core/text.js";
import { actorName } from "../core/words.js";
import { button } from "../ui/buttons.js";
import { show } from "../ui/dialogs.js";
import { entries, hint } from "../ui/parts.js";
import { sentNote } from "./remarks.js";
import { valueView } from "./values.js";

/** @import { Actor, Item, Note } from "../types.js" */
/** @typedef {{submitted_at: string, submitted_by: Actor, value?: unknown, note?: Note}} Past */

/** @type {(intakeId: string, item: Item) => HTMLElement} */
export const historyButton = (intakeId, item) =>
  button(t("Earlier versions"), async () => {
    /** @type {{history: Past[]}} */
    const { history } = await get(intakePath(intakeId, "items", item.key, "history"));
    const versions = history.map((past) => version(item, past));
    show(
      { title: t("Earlier versions"), lead: item.label },
      versions.length ? entries(versions) : h("p", {}, t("There is no earlier version.")),
    );
  });

/** @type {(item: Item, past: Past) => HTMLElement} */
const version = (item, { submitted_at, submitted_by, value, note }) =>
  h(
    "li",
    { class: "stack" },
    hint(`${actorName(submitted_by)} · ${moment(submitted_at)}`),
    value === undefined ? h("p", {}, t("Earlier secrets are not kept.")) : valueView(item, value),
    sentNote(note),
  );
