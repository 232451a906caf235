/** How a webhook is doing: its log, replaying from it, and its switch. */

import { fill, h } from "../../shared/dom.js";
import { asRefusal, call, get } from "../core/api.js";
import { change } from "../core/changes.js";
import { distance, moment } from "../core/format.js";
import { counted, t } from "../core/text.js";
import { button } from "../ui/buttons.js";
import { show } from "../ui/dialogs.js";
import { badge, box, entries, entry, hint } from "../ui/parts.js";

/** @import { Delivery, Webhook } from "../types.js" */

const PAGE = 20;

/** @type {Record<string, string>} */
const TROUBLES = {
  bad_status: t("The receiver answered with an error."),
  redirect: t("The receiver answered with a redirect, which Handin does not follow."),
  timeout: t("The receiver did not answer in time."),
  no_connection: t("The receiver could not be reached."),
  tls: t("The receiver's certificate was not accepted."),
  no_such_host: t("There is no such host."),
  address_refused: t("The address is in a private network."),
};

/** @param {string | null | undefined} code */
export const trouble = (code) => TROUBLES[code ?? ""] ?? "";

/** @type {(webhook: Webhook, look?: string) => HTMLElement} */
export const switchButton = ({ id, active }, look) =>
  button(
    active ? t("Switch off") : t("Switch on"),
    () => change(call("PATCH", `/webhooks/${id}`, { active: !active }), t("Saved.")),
    { look },
  );

/** @param {Webhook} webhook */
export const logButton = (webhook) =>
  button(t("Deliveries"), () => showLog(webhook), { look: "small" });

/** @param {Webhook} webhook */
async function showLog({ id, url }) {
  const path = `/webhooks/${id}/deliveries`;
  const log = h("div", { class: "stack", tabindex: -1 });
  /** @param {string} [before] */
  const turnTo = async (before) => {
    /** @type {{deliveries: Delivery[]}} */
    const { deliveries } = await get(path, { before, limit: PAGE });
    const older =
      deliveries.length === PAGE &&
      button(t("Older"), () => turnTo(deliveries[PAGE - 1].id), { look: "small" });
    fill(
      log,
      deliveries.length
        ? entries(deliveries.map((one) => row(path, one)))
        : h("p", {}, t("Nothing more here")),
      box(
        "row",
        button(t("Show the latest"), () => turnTo(), { look: "small" }),
        older,
      ),
    );
    log.focus();
  };
  await turnTo();
  show({ title: t("Deliveries"), lead: url }, log);
}

/** @type {(path: string, delivery: Delivery) => HTMLElement} */
function row(path, delivery) {
  const outcome = h("p", { role: "status", class: "hint" });
  const replay = () =>
    call("POST", `${path}/${delivery.id}/replay`).then(
      () => fill(outcome, t("It is being sent again.")),
      (error) => fill(outcome, asRefusal(error).message),
    );
  return entry(
    [
      box("row", h("strong", {}, delivery.event), standing(delivery)),
      hint(story(delivery)),
      outcome,
    ],
    button(t("Replay"), replay, { look: "small" }),
  );
}

/** @param {Delivery} delivery */
const standing = ({ state }) =>
  ({
    pending: badge(t("Waiting"), "warn"),
    delivered: badge(t("Delivered"), "good"),
    failed: badge(t("Failed"), "bad"),
  })[state];

/** @param {Delivery} delivery */
function story({ created_at, attempts, next_attempt_at: next }) {
  const last = attempts.at(-1);
  const parts = [
    moment(created_at),
    counted(attempts.length, "{count} attempt", "{count} attempts"),
    last?.status ? `HTTP ${last.status}` : trouble(last?.error),
    next && t("Next try {when}", { when: distance(next) }),
  ];
  return parts.filter(Boolean).join(" · ");
}
