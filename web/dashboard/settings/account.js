/** A form that saves part of the account's settings. */

import { call } from "../core/api.js";
import { change } from "../core/changes.js";
import { t } from "../core/text.js";
import { form } from "../ui/forms.js";

/** @import { Entered } from "../ui/fields.js" */

/** @type {(read: (entered: Entered) => object, ...panels: HTMLElement[]) => HTMLFormElement} */
export const accountForm = (read, ...panels) =>
  form(
    {
      action: t("Save"),
      send: (entered) => change(call("PATCH", "/account", read(entered)), t("Saved.")),
    },
    panels,
  );
