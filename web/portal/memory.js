/** What this browser keeps for this link: the language, and work the server does not have yet. */

/** @import { Json } from "./types.js" */

// Enough of the token to tell links apart, and too little to open one.
const prefix = `handin:${location.hash.slice(-8)}:`;

/** @type {(name: string) => Json} */
export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(prefix + name) ?? "null");
  } catch {
    return null;
  }
}

/** @type {(name: string, value: Json) => void} `null` forgets */
export function remember(name, value) {
  try {
    if (value === null) localStorage.removeItem(prefix + name);
    else localStorage.setItem(prefix + name, JSON.stringify(value));
  } catch {
    // Storage may be full or switched off. It is only a safety net, so the page goes on.
  }
}
