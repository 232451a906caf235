/** Calls Handin with the sign-in's cookie. */

import { t } from "./text.js";

/**
 * The server words its refusals in English and for agents. These are the ones people meet.
 * @type {Record<string, string>}
 */
const PLAIN_WORDS = {
  offline: t("Handin cannot be reached. Check your connection and try again."),
  unavailable: t("Handin is busy. Try again in a moment."),
  internal_error: t("Something went wrong in Handin. The fault was logged."),
  unauthorized: t("Your sign-in has ended. Sign in again in another tab, then try again here."),
  item_changed: t("This changed while you were looking at it. Please read it again."),
  no_held_note: t("Someone has already sent or dropped this note."),
  already_revealed: t("This secret has already been revealed."),
  secret_lost: t("Lost when a backup was restored, since backups hold no secrets."),
  intake_archived: t("This intake is archived and can no longer change."),
  intake_deleted: t("This intake was deleted."),
  intake_not_found: t("There is no such intake in this account."),
  folder_exists: t("There is already a folder of this name."),
  nothing_to_chase: t("Nothing is missing that a reminder could ask for."),
  nobody_to_chase: t("No recipient can be mailed. Add another address first."),
};

export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {{error: string, message?: string, details?: {path: string, message: string}[]}} reply
   */
  constructor(status, { error, message, details = [] }) {
    super(PLAIN_WORDS[error] ?? message ?? PLAIN_WORDS.unavailable);
    this.status = status;
    this.code = error;
    this.details = details;
    /** Trying again may help. */
    this.mayPass = status === 0 || status >= 500;
  }
}

/** @type {(method: string, path: string, body?: unknown, headers?: Record<string, string>) => Promise<any>} */
export async function call(method, path, body, headers = {}) {
  try {
    const response = await fetch(`/v1${path}`, {
      method,
      headers: { "Content-Type": "application/json", ...headers },
      body: JSON.stringify(body),
    });
    const reply = response.status === 204 ? null : await response.json();
    if (response.ok) return reply;
    throw new Refusal(response.status, reply);
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(0, { error: "offline" });
  }
}

/** @type {(path: string, query?: Query) => Promise<any>} */
export const get = (path, query = {}) => call("GET", withQuery(path, query));

/** @typedef {Record<string, string | number | null | undefined>} Query */

/** @type {(path: string, query: Query) => string} */
export function withQuery(path, query) {
  const given = Object.entries(query).filter(([, value]) => value);
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return given.length ? `${path}?${search}` : path;
}

/** @type {(intakeId: string, ...rest: string[]) => string} */
export const intakePath = (intakeId, ...rest) =>
  ["/intakes", ...[intakeId, ...rest].map(encodeURIComponent)].join("/");

/**
 * Lets a fault in the page itself go on to the console.
 * @param {unknown} error
 */
export function asRefusal(error) {
  if (error instanceof Refusal) return error;
  throw error;
}
