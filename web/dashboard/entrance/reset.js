/** Asking for a link to choose a new password. */

import { fill, h } from "../../shared/dom.js";
import { call } from "../core/api.js";
import { t } from "../core/text.js";
import { input } from "../ui/fields.js";
import { form } from "../ui/forms.js";
import { heading, hint, notice } from "../ui/parts.js";

/** @import { Entered } from "../ui/fields.js" */

export function resetScreen() {
  const title = t("Reset your password");
  const outcome = h("div", { role: "status" });
  /** @param {Entered} entered */
  const send = async ({ text }) => {
    await call("POST", "/password/reset", { email: text("email") });
    fill(outcome, notice("good", t("If that address has an account, a link is on its way.")));
  };
  const fields = form(
    { action: t("Send me a link"), send },
    input(t("Email"), "email", { type: "email", required: true, autocomplete: "username" }),
    outcome,
  );
  const top = heading(title, t("We will mail you a link to choose a new one."));
  return {
    title,
    content: [
      top,
      fields,
      hint(t("If no mail comes, whoever runs this Handin can give you a link.")),
      h("a", { href: "#/" }, t("Back to sign-in")),
    ],
  };
}
