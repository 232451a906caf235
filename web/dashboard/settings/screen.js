/** Settings. A member sees those that a member may change. */

import { isOwner } from "../core/session.js";
import { t } from "../core/text.js";
import { box, chips, heading, notice } from "../ui/parts.js";
import { branding } from "./branding.js";
import { defaults } from "./defaults.js";
import { keys } from "./keys.js";
import { privacy } from "./privacy.js";
import { profile } from "./profile.js";
import { team } from "./team.js";
import { webhooks } from "./webhooks.js";

/** @import { Screen, Visit } from "../types.js" */

const PAGES = [
  { name: "keys", label: t("Agent keys"), load: keys },
  { name: "team", label: t("Team"), load: team, isForAll: true },
  { name: "webhooks", label: t("Webhooks"), load: webhooks, isForAll: true },
  { name: "branding", label: t("Branding"), load: branding },
  { name: "defaults", label: t("Defaults"), load: defaults },
  { name: "privacy", label: t("Privacy"), load: privacy },
  { name: "profile", label: t("Your profile"), load: profile, isForAll: true },
];

/** @param {string} name */
const address = (name) => `#/settings/${name}`;

/** @type {(visit: Visit) => Promise<Screen>} */
export async function settingsScreen({ parts: [name] }) {
  const allowed = PAGES.filter((page) => page.isForAll || isOwner());
  const page = PAGES.find((one) => one.name === name) ?? allowed[0];
  const links = chips(
    t("Settings"),
    allowed.map((one) => [address(one.name), one.label]),
    address(page.name),
  );
  const body = allowed.includes(page)
    ? await page.load()
    : notice("", t("Only the account's owner can change this."));
  return { title: page.label, content: box("stack narrow", heading(t("Settings")), links, body) };
}
