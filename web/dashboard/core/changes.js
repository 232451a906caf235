/** After a change, the screen is read again: the server alone knows all that followed from it. */

import { tell } from "../ui/news.js";
import { asRefusal } from "./api.js";

const OUT_OF_DATE = [
  "item_changed",
  "no_held_note",
  "item_answered",
  "already_sent",
  "already_revealed",
  "secret_lost",
  "intake_archived",
];

/** The router listens for `change` here. */
export const changes = new EventTarget();

export const refresh = () => changes.dispatchEvent(new Event("change"));

/**
 * @template Reply
 * @param {Promise<Reply>} request
 * @param {string} news what to say when it worked
 */
export async function change(request, news) {
  try {
    const reply = await request;
    tell(news);
    refresh();
    return reply;
  } catch (error) {
    const refusal = asRefusal(error);
    if (OUT_OF_DATE.includes(refusal.code)) {
      tell(refusal.message, "bad"); // The form that would say so is about to be replaced.
      refresh();
    }
    throw refusal;
  }
}
