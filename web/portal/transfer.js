/** Sends one file straight to storage in parts, and carries on from wherever it was cut off. */

import { call, persist, Refusal, request, setLost } from "./api.js";
import { announce, t } from "./text.js";
import { abandon, begun, note } from "./unfinished.js";

/** @import { Answer } from "./answer.js" */
/** @import { Upload } from "./types.js" */

// A phone that slept or changed network can leave a request hanging with no error.
const STALLED_AFTER_MS = 30_000;

/** Files go one at a time: on a slow line each then finishes, instead of all crawling. */
let turn = Promise.resolve();

/** Fires `progress` as bytes leave. */
export class Transfer extends EventTarget {
  id = "";
  done = 0;
  error = "";
  #cancelled = new AbortController();

  /**
   * @param {Answer} answer
   * @param {File} file
   */
  constructor(answer, file) {
    super();
    this.answer = answer;
    this.file = file;
    answer.transfers.push(this);
    turn = turn.then(() => this.#run());
  }

  get isRunning() {
    return !this.error;
  }

  get #path() {
    return `${this.answer.path}/uploads/${this.id}`;
  }

  cancel() {
    this.#cancelled.abort(new Refusal({ message: "" }));
    this.#leave();
    if (this.id) abandon(this.answer, this.id);
  }

  #leave() {
    this.answer.transfers = this.answer.transfers.filter((other) => other !== this);
    if (!this.answer.isUploading) this.answer.faults = [];
    this.answer.changed();
  }

  async #run() {
    try {
      await persist(() => this.#sendMissingParts());
      await this.#complete();
    } catch (error) {
      const { faults } = /** @type {Refusal} */ (error);
      this.error = faults.map((fault) => fault.message).join("\n") || t("failed");
      if (this.id) abandon(this.answer, this.id);
      this.answer.changed();
    }
  }

  /** Each try asks what is missing, and so also gets fresh URLs. */
  async #sendMissingParts() {
    const { signal } = this.#cancelled;
    signal.throwIfAborted();
    const { parts, part_size: size } = (await this.#resume()) ?? (await this.#begin());
    const blobs = parts.map(({ number }) => this.file.slice((number - 1) * size, number * size));
    let stored = blobs.reduce((rest, blob) => rest - blob.size, this.file.size);
    for (const [index, blob] of blobs.entries()) {
      await checkReadable(blob);
      await put(parts[index].url, blob, signal, (bytes) => this.#report(stored + bytes));
      stored += blob.size;
    }
    this.#report(stored);
  }

  /** @returns {Promise<Upload | undefined>} */
  async #resume() {
    const { name, size, lastModified } = this.file;
    this.id ||=
      begun(this.answer).find(
        (upload) =>
          upload.name === name && upload.size === size && upload.lastModified === lastModified,
      )?.id ?? "";
    if (!this.id) return;
    return request("GET", this.#path).catch((error) => {
      if (error.status !== 404) throw error;
      note(this.answer, this.id);
    });
  }

  /** @returns {Promise<Upload>} */
  async #begin() {
    const { name, size, lastModified } = this.file;
    const body = { filename: name, size };
    const upload = await request("POST", `${this.answer.path}/uploads`, { body });
    this.id = upload.upload_id;
    note(this.answer, this.id, { id: this.id, name, size, lastModified });
    return upload;
  }

  async #complete() {
    this.#cancelled.signal.throwIfAborted();
    const { item } = await call("POST", `${this.#path}/complete`);
    this.answer.originals.set(this.id, this.file);
    note(this.answer, this.id);
    this.answer.update(item);
    this.#leave();
    announce(this.file.name, t(this.answer.isSent ? "sent" : "uploaded"));
  }

  /** @param {number} done */
  #report(done) {
    setLost(false);
    this.done = done;
    this.dispatchEvent(new Event("progress"));
  }
}

/**
 * A file that was moved or changed fails like a lost connection, and would be tried for ever.
 * @param {Blob} blob
 */
async function checkReadable(blob) {
  try {
    await blob.slice(0, 1).arrayBuffer();
  } catch {
    throw new Refusal({ message: t("unreadable") });
  }
}

/**
 * `fetch` cannot report the progress of an upload.
 * @type {(url: string, blob: Blob, signal: AbortSignal, report: (bytes: number) => void) => Promise<void>}
 */
function put(url, blob, signal, report) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const xhr = new XMLHttpRequest();
    const abort = () => xhr.abort();
    let watchdog = setTimeout(abort, STALLED_AFTER_MS);
    signal.addEventListener("abort", abort);
    xhr.upload.onprogress = ({ loaded }) => {
      clearTimeout(watchdog);
      watchdog = setTimeout(abort, STALLED_AFTER_MS);
      report(loaded);
    };
    xhr.onloadend = () => {
      clearTimeout(watchdog);
      if (xhr.status >= 200 && xhr.status < 300) resolve();
      else reject(signal.reason ?? new Error(`Status ${xhr.status}`));
    };
    xhr.open("PUT", url);
    xhr.send(blob);
  });
}
