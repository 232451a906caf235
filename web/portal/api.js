/** Talks to the API, and sits out lost connections. */

import { language, t } from "./text.js";

/** @import { Fault, Json } from "./types.js" */

const token = location.hash.slice(1);
const TIMEOUT_MS = 35_000;
const LONGEST_PAUSE_MS = 15_000;

export const isPreview = token === "preview";

/** Fires `change` when `lost` does, and `dead` with the refusal once the link stops working. */
export const connection = Object.assign(new EventTarget(), { lost: false });

/** A "no" that trying again will not change. */
export class Refusal extends Error {
  /** @param {{message: string, details?: Fault[], language?: string, contact?: string}} reply */
  constructor(reply, status = 0) {
    super(reply.message);
    this.reply = reply;
    this.status = status;
    this.faults = reply.details?.length ? reply.details : [{ path: "", message: reply.message }];
  }
}

/**
 * One try. Anything it throws but a `Refusal` is worth another.
 * @param {string} method
 * @param {string} path
 * @param {{body?: object, language?: string, keepalive?: boolean}} options
 * @returns {Promise<Json>}
 */
export async function request(method, path, { body, keepalive, ...options } = {}) {
  if (isPreview) throw new Refusal({ message: t("preview") });
  const wanted = options.language ?? language();
  const response = await fetch(`/v1/portal${path}${wanted ? `?language=${wanted}` : ""}`, {
    method,
    keepalive,
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (response.ok) return response.status === 204 ? undefined : response.json();
  throw await failureOf(response);
}

/** @param {Response} response */
async function failureOf(response) {
  const { status } = response;
  if (status > 500 || status === 429) return new Error(`Status ${status}`);
  const refusal = new Refusal(
    await response.json().catch(() => ({ message: t("failed") })),
    status,
  );
  if (status === 401 || status === 410) {
    connection.dispatchEvent(new CustomEvent("dead", { detail: refusal }));
  }
  return refusal;
}

/**
 * A request that is tried until it is answered.
 * @type {(method: string, path: string, body?: object) => Promise<Json>}
 */
export const call = (method, path, body) => persist(() => request(method, path, { body }));

/**
 * @template Result
 * @param {() => Promise<Result>} attempt
 * @returns {Promise<Result>}
 */
export async function persist(attempt) {
  for (let pause = 1000; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    try {
      const result = await attempt();
      setLost(false);
      return result;
    } catch (error) {
      setLost(!(error instanceof Refusal));
      if (error instanceof Refusal) throw error;
      await nextChance(pause);
    }
  }
}

/**
 * Keeps a module out of the first load. A browser remembers a failed import, hence a URL a try.
 * @param {string} path
 */
export function onDemand(path) {
  let tries = 0;
  /** @type {Promise<Json>} */
  let loading;
  return () => {
    loading ??= persist(() => import(`${path}?try=${tries++}`));
    return loading;
  };
}

/** @param {boolean} lost */
export function setLost(lost) {
  if (connection.lost === lost) return;
  connection.lost = lost;
  connection.dispatchEvent(new Event("change"));
}

/** @param {number} pause milliseconds, cut short when the network or the client comes back */
function nextChance(pause) {
  return new Promise((resolve) => {
    const signal = AbortSignal.timeout(pause);
    signal.addEventListener("abort", resolve);
    for (const event of ["online", "visibilitychange"])
      addEventListener(event, resolve, { signal });
  });
}
