/** Calls Handin with the sign-in's cookie. */

import { wait } from "./format.js";
import { plainFault, REFUSALS } from "./refusals.js";
import { t } from "./text.js";

export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {{error: string, message?: string, retry_after?: number, details?: {path: string, message: string}[]}} reply
   */
  constructor(status, { error, message, retry_after, details = [] }) {
    const tooOften =
      retry_after && t("That is too often. Try again {when}.", { when: wait(retry_after) });
    super(REFUSALS[error] ?? (tooOften || message) ?? REFUSALS.unavailable);
    this.status = status;
    this.code = error;
    this.details = details.map((fault) => ({ ...fault, message: plainFault(fault.message) }));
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
