/** Getting around a long conversation: by its prompts, by keyboard, and with the bars out of the way. */

import { byId, make } from "../dom.js";
import { watch } from "../state.js";
import { number } from "../words.js";
import { firstInView, showFrom, topOf } from "./pages.js";
import { shown } from "./shown.js";

const FEWEST_PROMPTS = 5;
// A scroll this soon after a touch or a wheel is the person's own, and not a jump to a hit.
const GESTURE_MILLISECONDS = 1000;
// In pixels: how far a scroll must go to count, and how near an end the bars stay.
const [DELIBERATE, NEAR_AN_END] = [24, 300];

const view = byId("reader-view");
const prompts = byId("prompts", HTMLSelectElement);
let [gestured, turnedAt] = [-Infinity, 0];

export function setUpMoving() {
  prompts.onchange = () => showFrom(Number(prompts.value));
  view.addEventListener("keydown", onKey);
  for (const type of ["wheel", "touchmove"])
    view.addEventListener(type, () => (gestured = performance.now()), { passive: true });
  view.addEventListener("scroll", onScroll, { passive: true });
  addEventListener("keydown", () => immerse(false));
  watch(["open"], () => immerse(false));
}

export function drawPrompts() {
  const all = shown.outline?.prompts ?? [];
  prompts.hidden = all.length < FEWEST_PROMPTS;
  prompts.replaceChildren(
    ...all.map(([index, words], at) =>
      make("option", { value: String(index), dir: "auto" }, `${number(at + 1)}. ${words}`),
    ),
  );
  followPrompts();
}

function followPrompts() {
  if (prompts.hidden || document.activeElement === prompts) return;
  const { index } = firstInView();
  prompts.selectedIndex = Math.max(0, shown.outline?.prompts.findLastIndex(([at]) => at <= index) ?? 0);
}

function onScroll() {
  followPrompts();
  const moved = view.scrollTop - turnedAt;
  if (Math.abs(moved) < DELIBERATE) return;
  const left = view.scrollHeight - view.clientHeight - view.scrollTop;
  if (left < DELIBERATE || view.scrollTop < DELIBERATE) immerse(false);
  // Messages that are added or dropped move the scroll position by more than any gesture does.
  else if (performance.now() - gestured < GESTURE_MILLISECONDS && Math.abs(moved) < 2 * innerHeight) {
    if (moved < 0) immerse(false);
    else if (Math.min(left, view.scrollTop) > NEAR_AN_END) immerse(true);
  }
  turnedAt = view.scrollTop;
}

/** @param {boolean} on */
function immerse(on) {
  if (on === "immersed" in document.body.dataset) return;
  const before = view.getBoundingClientRect().top;
  document.body.toggleAttribute("data-immersed", on);
  // The text stays where it is on the screen.
  view.scrollTop += view.getBoundingClientRect().top - before;
  turnedAt = view.scrollTop;
}

/** @param {KeyboardEvent} event */
async function onKey(event) {
  if (event.key === "Tab" && !event.shiftKey && event.target === view) return tabOnwards(event);
  if (!["Home", "End"].includes(event.key) || event.shiftKey) return;
  // The browser knows only of the messages that are in the page.
  event.preventDefault();
  const isEnd = event.key === "End";
  view.focus({ preventScroll: true });
  await showFrom(isEnd ? (shown.outline?.ids.length ?? 1) - 1 : 0);
  if (isEnd) view.scrollTop = view.scrollHeight;
}

/**
 * From the hit or the top of the view, where the browser would start at the first message in the page.
 * @param {KeyboardEvent} event
 */
function tabOnwards(event) {
  const hit = view.querySelector("mark.current");
  const from = hit && topOf(hit) < view.clientHeight ? Math.max(0, topOf(hit)) : 0;
  const controls = view.querySelectorAll("a[href], button, input:enabled, summary, [tabindex]");
  const next = [...controls].find((one) => one.checkVisibility() && topOf(one) >= from);
  event.preventDefault();
  (next instanceof HTMLElement ? next : byId("redact")).focus();
}
