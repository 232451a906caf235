/** The portal and the invitation as the client would get them, following the form as it is filled. */

import { fill, h } from "../../shared/dom.js";
import { asRefusal, call } from "../core/api.js";
import { day, listOf } from "../core/format.js";
import { t } from "../core/text.js";
import { mailView } from "../ui/mail.js";
import { box, hint, notice } from "../ui/parts.js";

/** @import { Definition, Mail } from "../types.js" */
/** @typedef {Record<string, any> & {items: Definition[]}} NewIntake */

const REMINDERS_SHOWN = 3;

export class Preview {
  #frame = h("iframe", { src: "/portal/#preview", title: t("The client's portal") });
  #invitation = box("stack");
  /** @type {unknown} */
  #portal;
  /** What is allowed but probably not meant, for the form to show by its button. */
  warnings = h("div", { class: "stack close problems", role: "status" });
  element = h(
    "aside",
    { class: "stack client-view", "aria-label": t("Preview") },
    switcher([
      [t("Portal"), this.#frame],
      [t("Invitation"), this.#invitation],
    ]),
    this.#frame,
    this.#invitation,
  );

  constructor() {
    // The portal's modules have run by then, so it is listening.
    this.#frame.addEventListener("load", () => this.#post());
  }

  /** @type {(definition: NewIntake, isLatest?: () => boolean) => Promise<void>} */
  async update(definition, isLatest = () => true) {
    const body = withStandIns(definition);
    try {
      const [portal, outlook] = await Promise.all([
        call("POST", "/intakes/preview/portal", body),
        call("POST", "/intakes/preview", body),
      ]);
      if (isLatest()) this.#show(portal, outlook);
    } catch (error) {
      const { message, details } = asRefusal(error);
      const why = details[0]?.message ?? message;
      if (isLatest())
        fill(this.warnings, notice("warn", `${t("The preview is out of date.")} ${why}`));
    }
  }

  /** @type {(portal: unknown, outlook: {invitation: Mail | null, reminders: string[], warnings: string[]}) => void} */
  #show(portal, { invitation, reminders, warnings }) {
    this.#portal = portal;
    this.#post();
    const dates = listOf(reminders.slice(0, REMINDERS_SHOWN).map(day));
    fill(
      this.#invitation,
      invitation
        ? mailView(invitation)
        : hint(t("No item is for the client, so they are not mailed.")),
      reminders.length > 0 && hint(t("First reminders, if needed: {dates}", { dates })),
    );
    // Those that name no field are about the installation, which the intake's page explains.
    const own = warnings.filter((warning) => /^[\w.]+: /.test(warning));
    fill(
      this.warnings,
      own.map((warning) => notice("warn", warning)),
    );
  }

  #post() {
    const message = { type: "preview", portal: this.#portal };
    if (this.#portal) this.#frame.contentWindow?.postMessage(message, location.origin);
  }
}

/** @param {NewIntake} definition which may be half written */
function withStandIns({ project_name, client, items, ...rest }) {
  const email = /^\S+@\S+\.\w{2,}$/.test(client.email) ? client.email : "client@example.com";
  const filled = items.map((item) => ({
    ...item,
    label: item.label || t("What you need"),
    options:
      item.type.endsWith("select") && !item.options?.length
        ? [{ value: "…", label: "…" }]
        : item.options,
  }));
  return {
    ...rest,
    project_name: project_name ?? t("Project"),
    client: { ...client, name: client.name ?? t("Client's name"), email },
    items: filled,
  };
}

/** @param {[label: string, pane: HTMLElement][]} panes */
function switcher(panes) {
  /** @param {number} chosen */
  const choose = (chosen) => {
    for (const [index, [, pane]] of panes.entries()) {
      pane.hidden = index !== chosen;
      buttons[index].ariaPressed = String(index === chosen);
    }
  };
  const buttons = panes.map(([label], index) =>
    h("button", { type: "button", onclick: () => choose(index) }, label),
  );
  choose(0);
  return box(
    "panel-top",
    h("h2", { class: "eyebrow" }, t("What the client sees")),
    box("switcher", buttons),
  );
}
