/** Draws the screen that the address names, and draws it again after a change. */

import { fill } from "../shared/dom.js";
import { asRefusal } from "./core/api.js";
import { changes, refresh } from "./core/changes.js";
import { loadSession, me } from "./core/session.js";
import { language, t } from "./core/text.js";
import { signInScreen } from "./entrance/sign-in.js";
import { doorway, frame } from "./frame.js";
import { notFound, OPEN_ROUTES, ROUTES } from "./routes.js";
import { button } from "./ui/buttons.js";
import { closeDialogs } from "./ui/dialogs.js";
import { heading } from "./ui/parts.js";

/** @import { Refusal } from "./core/api.js" */
/** @import { Screen, Visit } from "./types.js" */

const root = /** @type {HTMLElement} */ (document.getElementById("page"));
let drawings = 0;

/** @param {boolean} isArrival as opposed to the same screen, brought up to date */
async function draw(isArrival) {
  const own = ++drawings;
  root.ariaBusy = "true";
  const { title, content } = await framedScreen();
  if (own !== drawings) return;
  const place = /** @type {HTMLElement | null} */ (document.activeElement?.closest("[data-place]"));
  fill(root, content);
  root.ariaBusy = null;
  document.title = `${title} · Handin`;
  if (isArrival) scrollTo(0, 0);
  focusOn(isArrival ? undefined : place?.dataset.place);
}

/** @param {string} [place] where the keyboard was; if that is gone, the heading takes it */
function focusOn(place = "") {
  const target = root.querySelector(`[data-place="${place}"]`) ?? root.querySelector("h1");
  /** @type {HTMLElement} */ (target).focus({ preventScroll: true });
}

/** @returns {Promise<Screen>} */
async function framedScreen() {
  const [path, search] = location.hash.slice(2).split("?");
  const [name, ...parts] = path.split("/");
  const visit = { parts, query: new URLSearchParams(search) };
  try {
    const open = OPEN_ROUTES.get(name);
    return open ? doorway(await open(visit)) : frame(await ownScreen(name, visit), name);
  } catch (error) {
    const refusal = asRefusal(error);
    if (refusal.status === 401) return doorway(signInScreen());
    return me ? frame(failure(refusal), name) : doorway(failure(refusal));
  }
}

/** @type {(name: string, visit: Visit) => Promise<Screen>} */
async function ownScreen(name, visit) {
  const load = ROUTES.get(name) ?? notFound;
  if (me) return (await Promise.all([load(visit), loadSession()]))[0];
  await loadSession();
  return load(visit);
}

/** @type {(refusal: Refusal) => Screen} */
function failure({ message, mayPass }) {
  const title = t("This page cannot be shown");
  return { title, content: heading(title, message, mayPass && button(t("Try again"), refresh)) };
}

addEventListener("hashchange", () => {
  closeDialogs();
  draw(true);
});
// A link to the present screen changes no address, and whoever presses it wants the latest.
root.addEventListener("click", ({ target }) => {
  if (/** @type {Element} */ (target).closest("a")?.href === location.href) draw(true);
});
changes.addEventListener("change", () => draw(false));
document.documentElement.lang = language;
draw(true);
