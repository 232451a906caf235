/** Signing in. The address stays as it is, so a link from a mail still leads where it meant to. */

import { h } from "../../shared/dom.js";
import { asRefusal, call, Refusal } from "../core/api.js";
import { t } from "../core/text.js";
import { input } from "../ui/fields.js";
import { form } from "../ui/forms.js";
import { heading } from "../ui/parts.js";

/** @import { Entered } from "../ui/fields.js" */

/** @type {Record<number, string>} */
const REFUSALS = {
  401: t("That address and password do not match."),
  429: t("Too many attempts. Wait a few minutes and try again."),
};

export function signInScreen() {
  const title = t("Sign in");
  const fields = form(
    { action: title, send },
    input(t("Email"), "email", { type: "email", required: true, autocomplete: "username" }),
    input(t("Password"), "password", {
      type: "password",
      required: true,
      autocomplete: "current-password",
    }),
  );
  const forgotten = h("a", { href: "#/reset" }, t("Forgot your password?"));
  return { title, content: [heading(title), fields, forgotten] };
}

/** @param {Entered} entered */
async function send({ text }) {
  try {
    await call("POST", "/session", { email: text("email"), password: text("password") });
  } catch (error) {
    const { status } = asRefusal(error);
    throw status in REFUSALS
      ? new Refusal(status, { error: "", message: REFUSALS[status] })
      : error;
  }
  // A fresh page keeps nothing of whoever was signed in before.
  location.reload();
}
