/** Downloading an intake as a ZIP, which a job builds while the dialog shows its progress. */

import { fill, h } from "../../shared/dom.js";
import { asRefusal, call, get, intakePath } from "../core/api.js";
import { fileSize } from "../core/format.js";
import { t } from "../core/text.js";
import { button, linkButton } from "../ui/buttons.js";
import { show } from "../ui/dialogs.js";
import { box, hint, notice } from "../ui/parts.js";

/** @typedef {{id: string, state: string, done_bytes: number, total_bytes: number, url?: string}} Export */

const POLL_MS = 1000;

/** @param {string} intakeId */
export const zipButton = (intakeId) =>
  button(t("Download as ZIP"), () => start(intakeId), { icon: "download" });

/** @param {string} intakeId */
async function start(intakeId) {
  const zip = await call("POST", intakePath(intakeId, "exports"));
  const bar = box("stack close");
  const outcome = h("div", { role: "status" });
  show(
    { title: t("Download as ZIP"), lead: t("All files and answers. Secrets are never included.") },
    bar,
    outcome,
  );
  const built = await follow(intakeId, zip, bar);
  bar.remove();
  fill(
    outcome,
    built.url
      ? linkButton(t("Save the ZIP"), built.url, { look: "primary", icon: "download" })
      : notice("bad", t("The ZIP could not be built. Please try again.")),
  );
}

/** @type {(intakeId: string, zip: Export, bar: HTMLElement) => Promise<Export>} */
async function follow(intakeId, first, bar) {
  let zip = first;
  while (zip.state === "building" && bar.isConnected) {
    fill(bar, progress(zip));
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    zip = await get(intakePath(intakeId, "exports", zip.id)).catch((error) => unheard(zip, error));
  }
  return zip;
}

/** @type {(zip: Export, error: unknown) => Export} The job goes on while the network is down. */
function unheard(zip, error) {
  return asRefusal(error).mayPass ? zip : { ...zip, state: "failed" };
}

/** @param {Export} zip */
const progress = ({ done_bytes, total_bytes }) => [
  h("progress", { value: done_bytes, max: total_bytes || 1, "aria-label": t("Packing") }),
  hint(
    done_bytes
      ? t("{done} of {total} packed", { done: fileSize(done_bytes), total: fileSize(total_bytes) })
      : t("Packing"),
  ),
];
