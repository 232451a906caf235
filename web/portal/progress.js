/** How far the client is, and what is left. */

import { fill, h, icon } from "../shared/dom.js";
import { goTo, toneOf } from "./card.js";
import { button, ICONS } from "./parts.js";
import { t } from "./text.js";

/** @import { Answer } from "./answer.js" */

/**
 * A bar that stays in view. On a wide screen it also lists every item.
 * @param {Answer[]} answers
 * @param {HTMLElement} ending where to go once nothing is left
 */
export function progress(answers, ending) {
  const count = h("strong", { id: "progress" });
  const bar = h("progress", { max: answers.length || 1, "aria-labelledby": count.id });
  const lines = answers.map(checklistLine);
  const nextLabel = h("span");
  const next = button(
    "button quiet small",
    () => goToNext(answers, ending),
    nextLabel,
    icon(ICONS.down),
  );
  const element = h(
    "nav",
    { class: "progress", "aria-label": t("checklist") },
    h("div", { class: "top" }, count, next),
    bar,
    h(
      "ol",
      {},
      lines.map((line) => line.element),
    ),
  );

  /** @param {Answer} [changed] */
  function refresh(changed) {
    bar.value = answers.filter((answer) => answer.isSettled).length;
    fill(count, t("progress", { sent: bar.value, total: answers.length }));
    fill(nextLabel, t(answers.some(isOpen) ? "next" : "to_finish"));
    for (const line of changed ? [lines[answers.indexOf(changed)]] : lines) line.refresh();
  }

  return { element, refresh };
}

const isOpen = (/** @type {Answer} */ answer) => !answer.isSettled || answer.isChanged;

/** @param {Answer} answer */
function checklistLine(answer) {
  const mark = h("span", {}, icon(ICONS.tick));
  const standing = h("span", { class: "visually-hidden" });
  const refresh = () => {
    mark.className = `mark ${answer.item.waived ? "good" : toneOf(answer)}`;
    fill(standing, `: ${t(answer.standing)}`);
  };
  const link = button("", () => goTo(answer), mark, answer.item.label, standing);
  return { element: h("li", {}, link), refresh };
}

/** @type {(answers: Answer[], ending: HTMLElement) => void} */
function goToNext(answers, ending) {
  const open = answers.filter(isOpen);
  const isBelow = (/** @type {Answer} */ { item }) =>
    Number(document.getElementById(`item-${item.key}`)?.getBoundingClientRect().top) > 100;
  const next = open.find(isBelow) ?? open.find(({ item }) => item.required);
  if (next) goTo(next);
  else ending.focus();
}
