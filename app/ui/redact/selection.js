/** Offers "Redact this" for text that is selected in the preview. */

import { byId } from "../dom.js";
import { toast } from "../shell/notices.js";
import { t } from "../words.js";
import { redactWords } from "./words.js";

// More than this is a passage, which is better left out than listed as a word.
const MOST_CHARACTERS = 300;
// Clear of the handles that a touch screen draws below a selection.
const GAP = matchMedia("(pointer: coarse)").matches ? 28 : 6;

const offer = byId("redact-this");
const view = byId("reader-view");
/** @type {string[]} */
let words = [];
let pressed = false;

export function setUp() {
  document.addEventListener("selectionchange", follow);
  view.addEventListener("scroll", () => offer.hidden || follow(), { passive: true });
  // A tap may clear the selection before its click arrives.
  addEventListener("pointerdown", ({ target }) => (pressed = target === offer), true);
  offer.onmousedown = (event) => event.preventDefault();
  offer.onclick = () => {
    redactWords(words);
    toast(t("redact.added"));
    withdraw();
  };
  addEventListener("keydown", (event) => {
    if (offer.hidden) return;
    if (event.key === "Escape") withdraw();
    else if (event.key === "Tab" && !event.shiftKey) {
      if (document.activeElement === offer) return withdraw();
      event.preventDefault();
      offer.focus();
    }
  });
}

function withdraw() {
  if (document.activeElement === offer) view.focus({ preventScroll: true });
  [pressed, offer.hidden] = [false, true];
  getSelection()?.removeAllRanges();
}

function follow() {
  if (pressed) return;
  const selection = getSelection();
  const range = selection?.rangeCount ? selection.getRangeAt(0) : null;
  const isInText = range?.startContainer.parentElement?.closest("#reader .prose, #reader-title");
  const text = isInText ? String(selection) : "";
  const pieces = text.length > MOST_CHARACTERS ? [] : text.split(/[\n\t]|‹[A-Z]+-\d+›/);
  words = pieces.map((piece) => piece.trim()).filter((piece) => /[\p{L}\p{N}]/u.test(piece));
  offer.hidden = !words.length;
  if (!range || offer.hidden) return;
  const { left, bottom } = range.getBoundingClientRect();
  offer.style.left = `${Math.max(8, Math.min(left, innerWidth - offer.offsetWidth - 8))}px`;
  offer.style.top = `${Math.max(8, Math.min(bottom + GAP, innerHeight - offer.offsetHeight - 8))}px`;
}
