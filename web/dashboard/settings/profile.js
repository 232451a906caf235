/** A person's own language, password and sign-ins. */

import { h } from "../../shared/dom.js";
import { call, get } from "../core/api.js";
import { change } from "../core/changes.js";
import { moment } from "../core/format.js";
import { me, signOut } from "../core/session.js";
import { LANGUAGES, language, switchLanguage, t } from "../core/text.js";
import { button } from "../ui/buttons.js";
import { ask } from "../ui/dialogs.js";
import { input, newPassword } from "../ui/fields.js";
import { badge, box, entries, entry, hint, panel } from "../ui/parts.js";

/** @typedef {{id: string, created_at: string, device: string, source_ip: string | null, current: boolean}} SignIn */

// In this order, since most browsers also claim to be the ones after them.
const BROWSERS = { Edg: "Edge", Firefox: "Firefox", Chrome: "Chrome", Safari: "Safari" };
const SYSTEMS = {
  iPhone: "iPhone",
  Android: "Android",
  Windows: "Windows",
  Mac: "Mac",
  Linux: "Linux",
};

export async function profile() {
  /** @type {{sessions: SignIn[]}} */
  const { sessions } = await get("/sessions");
  const languages = Object.entries(LANGUAGES).map(([lang, name]) =>
    h(
      "button",
      { lang, "aria-pressed": String(lang === language), onclick: () => switchLanguage(lang) },
      name,
    ),
  );
  return [
    panel(
      { title: me.name, lead: me.email },
      entries([
        entry([t("Language of this dashboard")], box("switcher", languages)),
        entry([t("Password")], button(t("Change the password"), changePassword, { look: "small" })),
      ]),
    ),
    panel({ title: t("Where you are signed in") }, entries(sessions.map(row))),
  ];
}

const changePassword = () =>
  ask(
    {
      title: t("Change the password"),
      lead: t("This signs you out everywhere else."),
      action: t("Save"),
      send: ({ text }) =>
        change(
          call("POST", "/password", {
            current_password: text("current_password"),
            new_password: text("new_password"),
          }),
          t("Saved."),
        ),
    },
    input(t("Present password"), "current_password", {
      type: "password",
      required: true,
      autocomplete: "current-password",
    }),
    newPassword(t("New password"), "new_password"),
  );

/** @param {SignIn} signIn */
function row({ id, created_at, device, source_ip, current }) {
  const end = () => change(call("DELETE", `/sessions/${id}`), t("That sign-in has ended."));
  return entry(
    [
      box("row", h("strong", {}, deviceName(device)), current && badge(t("This one"), "accent")),
      hint(moment(created_at), source_ip && ` · ${source_ip}`),
    ],
    button(t("Sign out"), current ? signOut : end, { look: "small" }),
  );
}

/** @param {string} userAgent */
function deviceName(userAgent) {
  const names = [BROWSERS, SYSTEMS].flatMap(
    (known) => Object.entries(known).find(([mark]) => userAgent.includes(mark))?.[1] ?? [],
  );
  return names.join(" · ") || t("Unknown device");
}
