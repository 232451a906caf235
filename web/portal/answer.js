/** One item as the client works on it: what is typed, what is saved and what is sent. */

import { call, connection, isPreview, Refusal, request } from "./api.js";
import { recall, remember } from "./memory.js";
import { announce, t } from "./text.js";

/** @import { Fault, Item, Json } from "./types.js" */
/** @import { Transfer } from "./transfer.js" */

const SAVE_AFTER_MS = 700;

/** @type {(one: Json, other: Json) => boolean} */
export const same = (one, other) => JSON.stringify(one ?? null) === JSON.stringify(other ?? null);

/** Fires `change` whenever there is something new to show. */
export class Answer extends EventTarget {
  /** What the control holds, which may be ahead of `item`. @type {Json} */
  value;
  /** @type {Fault[]} */
  faults = [];
  /** @type {Transfer[]} */
  transfers = [];
  /** The files uploaded on this visit, by id, for thumbnails. @type {Map<string, File>} */
  originals = new Map();
  #sending = 0;
  #timer = 0;
  /** The item may have become a secret since the page loaded, so this browser keeps none either. */
  #isDraftRefused = false;
  /** Requests for one item go out in order, so an old draft never lands on a newer answer. */
  #queue = Promise.resolve();

  /** @param {Item} item */
  constructor(item) {
    super();
    this.item = item;
    this.path = `/items/${item.key}`;
    this.value = item.draft ?? item.value ?? undefined;
    const kept = recall(`draft:${item.key}`);
    if (kept) this.edit(same(kept.basis, this.#basis) ? kept.value : this.value);
  }

  get isSent() {
    return this.item.status === "submitted" || this.item.status === "approved";
  }

  get isSettled() {
    return this.isSent || this.item.waived;
  }

  get isChanged() {
    return this.item.unsent_files || !same(this.value, this.item.value);
  }

  get isUploading() {
    return this.transfers.some((transfer) => transfer.isRunning);
  }

  get holdsSecret() {
    return this.item.type === "secret" && this.isChanged;
  }

  /** The name of the phrase that says where the item stands. */
  get standing() {
    const busy = this.#busyWith;
    if (busy) return connection.lost ? "waiting" : busy;
    if (this.isChanged) return this.item.unsent_files || this.#isSaved ? "saved" : "unsent";
    if (this.isSent) return this.item.status === "approved" ? "approved" : "sent";
    if (this.item.waived) return "waived";
    if (this.item.status === "needs_revision") return "revise";
    return this.item.required ? "todo" : "optional";
  }

  get #busyWith() {
    if (this.isUploading) return "uploading";
    if (this.#sending) return "sending";
    return this.#needsSaving && !this.faults.length && "saving";
  }

  get #draft() {
    return same(this.value, this.item.value) ? null : (this.value ?? null);
  }

  get #keepsDrafts() {
    return this.item.type !== "secret" && !isPreview;
  }

  get #needsSaving() {
    return this.#keepsDrafts && !same(this.#draft, this.item.draft);
  }

  get #isSaved() {
    return this.#draft !== null && same(this.#draft, this.item.draft);
  }

  /** Lets a draft kept in this browser give way to newer work from another device. */
  get #basis() {
    return [this.item.draft, this.item.submitted_at];
  }

  /** @param {Json} value */
  edit(value) {
    this.value = value ?? undefined;
    if (this.faults.length === 1) this.faults = [];
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save(), SAVE_AFTER_MS);
    this.changed();
  }

  /** Resolves once all earlier requests are answered and the draft is saved. */
  save() {
    return this.#enqueue(async () => {
      if (!this.#needsSaving) return;
      const value = this.#draft;
      await call("PUT", `${this.path}/draft`, { value }).catch((refusal) => {
        this.#isDraftRefused = refusal.status === 422;
        throw refusal;
      });
      this.#isDraftRefused = false;
      this.item.draft = value;
    });
  }

  /** The page may be gone in a moment, so this skips the queue. */
  saveNow() {
    if (!this.#needsSaving || this.#sending) return;
    const options = { body: { value: this.#draft }, keepalive: true };
    // If it fails, the draft is still kept in this browser.
    request("PUT", `${this.path}/draft`, options).catch(() => {});
  }

  async send() {
    const { value } = this;
    if (value === undefined && !this.item.files) {
      return this.refuse(t(this.isSent ? "emptied" : "empty"));
    }
    await this.#submit(async () => {
      // Pressing Send also leaves the field, and the two must not send twice.
      if (this.isSent && !this.isChanged) return;
      const { item } = await call("PUT", this.path, { value: value ?? null });
      this.update(item, value);
      announce(item.label, t("sent"));
    });
  }

  /** @param {string} part `/files/<id>` for one file, or nothing for the whole answer */
  remove(part = "") {
    const { value } = this;
    return this.#submit(async () => {
      this.update((await call("DELETE", this.path + part)).item, value);
      announce(this.item.label, t(this.standing));
    });
  }

  /**
   * Takes the server's word, but keeps whatever was typed since it was asked.
   * @param {Item} item
   * @param {Json} [typed] the value that the server has dealt with
   */
  update(item, typed) {
    const isCurrent = this.value === typed || same(this.value, this.item.draft ?? this.item.value);
    this.item = item;
    if (isCurrent) this.value = item.draft ?? item.value ?? undefined;
    this.changed();
  }

  /** @param {string} message */
  refuse(message, path = "") {
    this.faults = [{ path, message }];
    this.changed();
  }

  changed() {
    const isKept = this.#needsSaving && !this.#isDraftRefused;
    remember(`draft:${this.item.key}`, isKept ? { value: this.value, basis: this.#basis } : null);
    this.dispatchEvent(new Event("change"));
  }

  /** @param {() => Promise<void>} step */
  #submit(step) {
    this.#sending += 1;
    this.faults = [];
    this.changed();
    return this.#enqueue(() => step().finally(() => this.#sending--));
  }

  /** @param {() => Promise<void>} step */
  #enqueue(step) {
    this.#queue = this.#queue
      .then(step)
      .catch((error) => {
        if (error instanceof Refusal) this.faults = error.faults;
        else reportError(error);
      })
      .then(() => this.changed());
    return this.#queue;
  }
}
