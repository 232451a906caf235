/** Screens by the first part of their address. */

import { composeScreen } from "./compose/screen.js";
import { t } from "./core/text.js";
import { linkScreen } from "./entrance/link.js";
import { resetScreen } from "./entrance/reset.js";
import { intakeScreen } from "./intake/screen.js";
import { intakesScreen } from "./intakes/screen.js";
import { mailboxScreen } from "./mailbox.js";
import { needsScreen } from "./needs/screen.js";
import { settingsScreen } from "./settings/screen.js";
import { linkButton } from "./ui/buttons.js";
import { heading } from "./ui/parts.js";

/** @import { Screen, Visit } from "./types.js" */
/** @typedef {Map<string, (visit: Visit) => Screen | Promise<Screen>>} Routes */

/** @type {Routes} These need no sign-in. */
export const OPEN_ROUTES = new Map(Object.entries({ link: linkScreen, reset: resetScreen }));

/** @type {Routes} */
export const ROUTES = new Map([
  ["", needsScreen],
  ["intakes", (visit) => (visit.parts[0] ? intakeScreen(visit) : intakesScreen(visit))],
  ["new", composeScreen],
  ["mail", mailboxScreen],
  ["settings", settingsScreen],
]);

export function notFound() {
  const title = t("There is no such page");
  return { title, content: heading(title, null, linkButton(t("Go to the start"), "#/")) };
}
