/** Joins a control to its answer: edits go one way; tidied values and errors come back. */

import { fill, h, uniqueId } from "../shared/dom.js";
import { same } from "./answer.js";
import { CONTROLS, hintFor, SHORT_TYPES } from "./controls.js";
import { firstInput } from "./parts.js";
import { t } from "./text.js";

/** @import { Answer } from "./answer.js" */
/** @import { Control, Fault } from "./types.js" */
/** @typedef {{labelledBy: string, describedBy: string}} Names */

/**
 * @param {Answer} answer
 * @param {Names} names
 */
export function typedBody(answer, { labelledBy, describedBy }) {
  const hint = h("p", { class: "hint", id: uniqueId() });
  const slot = h("div", { oninput: takeEdit });
  /** @type {Control} */
  let control;
  /** @type {HTMLElement} */
  let main;
  let shown = answer.value;

  /** @param {Event} event */
  function takeEdit({ target }) {
    if (target instanceof Element) clearFault(target);
    shown = control.read();
    answer.edit(shown);
  }

  function build() {
    const hadFocus = slot.contains(document.activeElement);
    control = CONTROLS[answer.item.type](answer.item, answer.value);
    main = control.element.querySelector("[data-main]") ?? control.element;
    main.setAttribute("aria-labelledby", labelledBy);
    main.setAttribute("aria-describedby", `${describedBy} ${hint.id}`);
    fill(slot, control.element);
    if (hadFocus) firstInput(slot)?.focus();
  }

  function refresh() {
    if (!same(shown, answer.value)) build();
    shown = answer.value;
    hint.textContent = hintFor(answer.item, answer.value);
  }

  /** @param {Fault[]} faults */
  function showFaults(faults) {
    for (const marked of slot.querySelectorAll("[aria-invalid]")) clearFault(marked);
    const general = faults.filter((fault) => !markPart(control, fault));
    if (general.length && !main.matches("div")) main.setAttribute("aria-invalid", "true");
    const messages = general.map((fault) => fault.message);
    return general.length < faults.length ? [...messages, t("see_fields")] : messages;
  }

  if (SHORT_TYPES.includes(answer.item.type)) sendWhenLeft(slot, answer);
  build();
  return { element: h("div", { class: "answer" }, slot, hint), refresh, showFaults };
}

/** @type {(slot: HTMLElement, answer: Answer) => void} */
function sendWhenLeft(slot, answer) {
  const send = () => answer.isChanged && answer.send();
  slot.addEventListener("focusout", ({ target, relatedTarget }) => {
    // Switching apps to look something up, or reaching for Undo, is not leaving the field.
    const isPause =
      !document.hasFocus() || /** @type {Element} */ (relatedTarget)?.matches(":active.link");
    const isInside = slot.contains(/** @type {Node} */ (relatedTarget));
    if (!isPause && !isInside && /** @type {Node} */ (target).isConnected) send();
  });
  slot.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.isComposing && event.target instanceof HTMLInputElement)
      send();
  });
  slot.addEventListener("change", ({ target }) => {
    // A tap is a choice, while arrow keys pass over other options on their way.
    if (/** @type {Element} */ (target).matches("[type=radio]:not(:focus-visible)")) send();
  });
}

/**
 * Puts an error beside the part of a structured answer that it is about.
 * @type {(control: Control, fault: Fault) => boolean} whether there is such a part
 */
function markPart(control, { path, message }) {
  let part = control;
  for (const step of path.split(".").slice(1)) {
    const inner = part.part?.(step);
    if (!inner) break;
    part = inner;
  }
  const input = firstInput(part.element);
  if (part === control || !input) return false;
  const error = h("p", { class: "error", id: uniqueId() }, message);
  (part.element.matches(".field") ? part.element : part.element.parentElement)?.append(error);
  input.setAttribute("aria-invalid", "true");
  input.setAttribute(
    "aria-describedby",
    `${input.getAttribute("aria-describedby") ?? ""} ${error.id}`,
  );
  return true;
}

/** @param {Element} input */
function clearFault(input) {
  input.removeAttribute("aria-invalid");
  for (const id of input.getAttribute("aria-describedby")?.split(" ") ?? []) {
    const described = document.getElementById(id);
    if (described?.matches(".error:not([role])")) described.remove();
  }
}
