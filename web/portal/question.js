/** The dialog for a question about an item, or for "I don't have this". */

import { fill, h, uniqueId } from "../shared/dom.js";
import { Refusal, request } from "./api.js";
import { button } from "./parts.js";
import { announce, t } from "./text.js";

/** @import { Answer } from "./answer.js" */

/** @type {(answer: Answer, unavailable: boolean) => void} */
export function openQuestion(answer, unavailable) {
  if (document.querySelector("dialog")) return;
  const name = unavailable ? "unavailable" : "ask";
  const title = h("h2", { id: uniqueId() }, t(name));
  const dialog = h("dialog", { class: "card", "aria-labelledby": title.id });
  const error = h("p", { class: "error", role: "alert", id: uniqueId() });
  const box = h("textarea", {
    rows: 4,
    maxlength: 2000,
    id: uniqueId(),
    "aria-describedby": error.id,
  });
  const submit = h("button", { class: "button primary" }, t("send"));

  /** @param {Event} event */
  async function send(event) {
    event.preventDefault();
    const text = box.value.trim();
    submit.disabled = true;
    try {
      // One try only: a repeat could send the same question twice.
      const { item } = await request("POST", `${answer.path}/message`, {
        body: { text, unavailable },
      });
      dialog.close();
      answer.update(item);
      announce(item.label, t("passed_on"));
    } catch (failure) {
      fill(error, failure instanceof Refusal ? failure.faults[0].message : t("failed"));
      submit.disabled = false;
      box.focus();
    }
  }

  const form = h(
    "form",
    { class: "stack", onsubmit: send },
    h("div", {}, title, h("p", { class: "muted" }, answer.item.label)),
    h("label", { for: box.id }, t(`${name}_label`)),
    box,
    error,
    h(
      "div",
      { class: "row" },
      submit,
      button("button", () => dialog.close(), t("cancel")),
    ),
  );
  fill(dialog, form);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.appendChild(dialog).showModal();
}
