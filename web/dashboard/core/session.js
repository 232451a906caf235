/** Who is signed in. This decides only what is shown: the server decides what is allowed. */

import { call, get } from "./api.js";
import { setClock } from "./format.js";

/** @import { Me } from "../types.js" */

/** @type {Me} Unset until `loadSession` has succeeded. */
export let me;

export async function loadSession() {
  me = await get("/session");
  setClock(me.now);
}

export const isOwner = () => me.role === "owner";

export const hasKeptMail = () => isOwner() && !me.mail_leaves;

export async function signOut() {
  await call("DELETE", "/session");
  location.replace("/dashboard/");
}
