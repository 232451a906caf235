/** The uploads that this browser began and did not finish, so that a reload can carry on. */

import { request } from "./api.js";
import { recall, remember } from "./memory.js";

/** @import { Answer } from "./answer.js" */
/** @typedef {{id: string, name: string, size: number, lastModified: number}} Begun */

/** @type {(answer: Answer) => Begun[]} */
export const begun = (answer) => recall(`uploads:${answer.item.key}`) ?? [];

/** @type {(answer: Answer, id: string, ...upload: Begun[]) => void} Without `upload`, forgets. */
export function note(answer, id, ...upload) {
  const uploads = [...begun(answer).filter((other) => other.id !== id), ...upload];
  remember(`uploads:${answer.item.key}`, uploads.length ? uploads : null);
}

/** @type {(answer: Answer, id: string) => void} */
export function abandon(answer, id) {
  note(answer, id);
  // If it fails, the server clears the parts away by itself.
  request("DELETE", `${answer.path}/uploads/${id}`).catch(() => {});
  answer.changed();
}
