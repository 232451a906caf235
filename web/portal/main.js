/** Starts the portal, from the link's token or, as a preview, from the dashboard's message. */

import { connection, isPreview, persist, Refusal, request } from "./api.js";
import { recall } from "./memory.js";
import { answers, close, open } from "./page.js";

async function load() {
  try {
    open(await persist(() => request("GET", "", { language: recall("language") })));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    close(error);
    // An unknown link has no client whose language we know, so ask again in the browser's.
    if (error.status === 401)
      request("GET", "", { language: navigator.language.slice(0, 2) }).catch(close);
  }
}

function awaitPreview() {
  addEventListener("message", ({ origin, data }) => {
    if (origin === location.origin && data?.type === "preview") open(data.portal);
  });
  parent.postMessage({ type: "ready" }, location.origin);
}

function guardWork() {
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) for (const answer of answers) answer.saveNow();
  });
  addEventListener("beforeunload", (event) => {
    const isAtRisk = (/** @type {import("./answer.js").Answer} */ answer) =>
      answer.holdsSecret || answer.isUploading || answer.standing === "waiting";
    if (answers.some(isAtRisk)) event.preventDefault();
  });
}

// A file dropped beside its place would replace the page.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => {
    if (/** @type {DragEvent} */ (event).dataTransfer?.types.includes("Files"))
      event.preventDefault();
  });
}
addEventListener("hashchange", () => location.reload());
connection.addEventListener("dead", (event) => close(/** @type {CustomEvent} */ (event).detail));
connection.addEventListener("change", () => {
  document.getElementById("unreachable")?.removeAttribute("hidden");
});

if (isPreview) {
  awaitPreview();
} else {
  guardWork();
  load();
}
