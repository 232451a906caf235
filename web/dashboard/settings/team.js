/** The people of the account. */

import { h } from "../../shared/dom.js";
import { call, get } from "../core/api.js";
import { change } from "../core/changes.js";
import { hasKeptMail, isOwner } from "../core/session.js";
import { t } from "../core/text.js";
import { button } from "../ui/buttons.js";
import { ask } from "../ui/dialogs.js";
import { input } from "../ui/fields.js";
import { avatar, badge, box, entries, entry, hint, panel } from "../ui/parts.js";

/** @import { Person } from "../types.js" */
/** @typedef {Person & {joined: boolean}} Teammate */

export async function team() {
  /** @type {{people: Teammate[]}} */
  const { people } = await get("/team");
  return panel(
    {
      title: t("Team"),
      lead: t(
        "Members run intakes and make decisions. Only the owner reveals secrets, deletes intakes and changes settings.",
      ),
      action: isOwner() && button(t("Invite"), askWhom, { look: "small primary", icon: "plus" }),
    },
    entries(people.map(row)),
  );
}

/** @param {Teammate} person */
function row(person) {
  const { name, email, role, joined } = person;
  const standing =
    role === "owner" ? badge(t("Owner"), "accent") : badge(joined ? t("Member") : t("Invited"));
  const actions = [
    !joined && button(t("Invite again"), () => invite(email, name), { look: "small" }),
    button(t("Remove"), () => remove(person), { look: "small danger" }),
  ];
  return entry(
    [
      box(
        "with-avatar",
        avatar(name),
        box("", box("row", h("strong", {}, name), standing), hint(email)),
      ),
    ],
    isOwner() && role !== "owner" && actions,
  );
}

/** @type {(email: string | null, name: string | null) => Promise<unknown>} */
const invite = (email, name) =>
  change(
    call("POST", "/team", { email, name }),
    hasKeptMail()
      ? t("The invitation is in Kept mail. Pass its link on.")
      : t("The invitation is on its way."),
  );

const askWhom = () =>
  ask(
    {
      title: t("Invite a member"),
      action: t("Invite"),
      send: ({ text }) => invite(text("email"), text("name")),
    },
    input(t("Email"), "email", { type: "email", required: true }),
    input(t("Name (optional)"), "name", { maxlength: 200 }),
  );

/** @param {Teammate} person */
const remove = ({ id, name }) =>
  ask({
    title: t("Remove “{label}”?", { label: name }),
    lead: t("They are signed out at once. What they did stays on the timelines."),
    action: t("Remove"),
    look: "destructive",
    send: () => change(call("DELETE", `/team/${id}`), t("The member is removed.")),
  });
