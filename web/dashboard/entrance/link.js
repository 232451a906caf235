/** Set-up, invitation and reset links. Opening one spends nothing, since mail scanners do that. */

import { asRefusal, call } from "../core/api.js";
import { t } from "../core/text.js";
import { linkButton } from "../ui/buttons.js";
import { input, newPassword } from "../ui/fields.js";
import { form } from "../ui/forms.js";
import { heading } from "../ui/parts.js";

/** @import { Screen, Visit } from "../types.js" */
/** @import { Entered } from "../ui/fields.js" */
/** @typedef {{purpose: "setup" | "invitation" | "reset", email: string, name: string, account_name: string}} Link */

/** @type {(visit: Visit) => Promise<Screen>} */
export async function linkScreen({ parts: [token] }) {
  try {
    return welcome(token, await call("POST", "/links/lookup", { token }));
  } catch (error) {
    if (![404, 410, 422].includes(asRefusal(error).status)) throw error;
    return deadLink();
  }
}

/** @type {(token: string, link: Link) => Screen} */
function welcome(token, link) {
  const [title, lead, action] = wording(link);
  /** @param {Entered} entered */
  const send = async ({ text }) => {
    const email = link.purpose === "setup" ? text("email") : null;
    await call("POST", "/links/use", {
      token,
      email,
      name: text("name"),
      password: text("password"),
    });
    const name = text("account_name")?.trim();
    // The link is spent, so there is no way back. Settings can still change the name.
    if (name) await call("PATCH", "/account", { name }).catch(asRefusal);
    location.replace("/dashboard/");
  };
  return { title, content: [heading(title, lead), form({ action, send }, fields(link))] };
}

/** @param {Link} link */
const wording = ({ purpose, account_name }) =>
  ({
    setup: [
      t("Welcome to Handin"),
      t("Make the owner's sign-in. Clients' replies go to this address."),
      t("Set up"),
    ],
    invitation: [
      t("Join {account}", { account: account_name }),
      t("Choose a password to accept the invitation."),
      t("Join"),
    ],
    reset: [
      t("Choose a new password"),
      t("This signs you out everywhere else."),
      t("Save and sign in"),
    ],
  })[purpose];

/** @param {Link} link */
function fields({ purpose, name, email, account_name }) {
  const isSetup = purpose === "setup";
  // A first start knows nothing of its owner, so what it holds are placeholders.
  const known = isSetup ? {} : { value: email, readonly: true };
  return [
    purpose !== "reset" &&
      input(t("Your name"), "name", {
        value: !isSetup && name,
        required: true,
        maxlength: 200,
        autocomplete: "name",
      }),
    isSetup &&
      input(t("Studio or company"), "account_name", {
        placeholder: account_name,
        maxlength: 200,
        autocomplete: "organization",
        hint: t("Clients see this in the portal and in every mail."),
      }),
    input(t("Email"), "email", {
      type: "email",
      required: true,
      autocomplete: "username",
      ...known,
    }),
    newPassword(purpose === "reset" ? t("New password") : t("Password"), "password"),
  ];
}

function deadLink() {
  const title = t("This link no longer works");
  const lead = t("It was used already or has expired. Sign in, or ask for a new link.");
  return {
    title,
    content: [heading(title, lead), linkButton(t("Sign in"), "#/", { look: "primary" })],
  };
}
