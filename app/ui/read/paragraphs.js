/** Leaving out single paragraphs. Their boxes are shown on request, and wherever they are likely to be wanted. */

import { byId, make } from "../dom.js";
import { settings } from "../settings.js";
import { choose, chosen, state, watch } from "../state.js";
import { t } from "../words.js";

const NAMED_BY_CHARACTERS = 40;

let isAskedFor = false;

watch(["open"], () => (isAskedFor = false));

/** @param {string} key */
const leftOut = (key) => chosen(key).choice.paragraphs ?? [];

/** @param {string} key */
const isNeeded = (key) => settings.content_only || leftOut(key).length > 0;

/** @param {string} key */
export const showsParagraphs = (key) => isAskedFor || isNeeded(key);

/**
 * @param {string} key
 * @param {() => void} redraw
 */
export function paragraphsItem(key, redraw) {
  const action = () => {
    isAskedFor = !isAskedFor;
    redraw();
  };
  return {
    label: t(showsParagraphs(key) ? "read.no_paragraphs" : "read.paragraphs"),
    action,
    disabled: isNeeded(key),
  };
}

/** @param {HTMLElement} prose */
export function addParagraphBoxes(prose) {
  for (const block of prose.querySelectorAll("[data-paragraph]")) {
    const name = block.getAttribute("data-paragraph") ?? "";
    const words = block.textContent.trim().slice(0, NAMED_BY_CHARACTERS);
    const box = make("input", { type: "checkbox", name, ariaLabel: t("read.include_paragraph", { words }) });
    box.checked = !leftOut(state.open ?? "").includes(name);
    box.onchange = () => {
      if (!state.open) return;
      const others = leftOut(state.open).filter((other) => other !== name);
      isAskedFor = true;
      choose(state.open, { paragraphs: box.checked ? others : [...others, name] });
    };
    const row = make("div", { className: "paragraph" }, make("label", {}, box));
    block.replaceWith(row);
    row.append(block);
  }
}

// One name may stand for several blocks, as in each version of an artifact.
watch(["choices"], () => {
  const out = new Set(leftOut(state.open ?? ""));
  for (const box of byId("turns").querySelectorAll(".paragraph > label > input"))
    Object.assign(box, { checked: !out.has(box.getAttribute("name") ?? "") });
});
