/** Screens by the first part of their address. Each is fetched when it is first opened. */

import { t } from "./core/text.js";
import { linkButton } from "./ui/buttons.js";
import { heading } from "./ui/parts.js";

/** @import { Screen, Visit } from "./types.js" */
/** @typedef {(visit: Visit) => Screen | Promise<Screen>} Load */

/** @type {(path: string) => Load} */
const screenIn = (path) => async (visit) => (await import(path)).screen(visit);

export const signIn = screenIn("./entrance/sign-in.js");

/** These need no sign-in. */
export const OPEN_ROUTES = new Map([
  ["link", screenIn("./entrance/link.js")],
  ["reset", screenIn("./entrance/reset.js")],
]);

/** @type {Load} */
const intakes = (visit) =>
  screenIn(visit.parts[0] ? "./intake/screen.js" : "./intakes/screen.js")(visit);

export const ROUTES = new Map([
  ["", screenIn("./needs/screen.js")],
  ["intakes", intakes],
  ["new", screenIn("./compose/screen.js")],
  ["mail", screenIn("./mailbox.js")],
  ["settings", screenIn("./settings/screen.js")],
]);

export function notFound() {
  const title = t("There is no such page");
  return { title, content: heading(title, null, linkButton(t("Go to the start"), "#/")) };
}
