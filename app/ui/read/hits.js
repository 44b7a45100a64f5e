/** Going from one search hit to the next, across messages that are not in the page yet. */

import { byId } from "../dom.js";
import { showFrom, turnAt } from "./pages.js";
import { shown } from "./shown.js";
import { indexOf, unfold } from "./turn.js";

/** The hit that was last gone to: its message, and which of that message's marks it is. */
let current = { index: -1, mark: 0 };

export function setUpHits() {
  byId("next-hit").onclick = () => step(1);
  byId("previous-hit").onclick = () => step(-1);
}

export async function goToPassage() {
  const index = shown.outline?.passage ?? shown.outline?.hits[0] ?? 0;
  await showFrom(index);
  const passage = marksIn(index).findIndex((mark) => mark.matches(".passage"));
  land(index, Math.max(0, passage));
}

/** @param {number} index */
const marksIn = (index) => [...(turnAt(index)?.querySelectorAll("mark") ?? [])];

/** @param {1 | -1} by */
async function step(by) {
  if (marksIn(current.index)[current.mark + by]) return land(current.index, current.mark + by);
  const hits = shown.outline?.hits ?? [];
  const index = hits.at((hits.indexOf(current.index) + by) % hits.length) ?? 0;
  if (!turnAt(index)) await showFrom(index);
  if (!marksIn(index).length) await unfold(turnAt(index));
  land(index, by > 0 ? 0 : marksIn(index).length - 1);
}

/**
 * @param {number} index
 * @param {number} at
 */
function land(index, at) {
  const view = byId("reader-view");
  view.querySelector("mark.current")?.classList.remove("current");
  const mark = marksIn(index)[at];
  mark?.classList.add("current");
  for (const fold of turnAt(index)?.querySelectorAll("details") ?? [])
    fold.open ||= fold.contains(mark ?? null);
  // A hit can lie where nothing is marked: in a link's address, an attachment, or a message that is left out.
  const target = mark?.offsetParent ? mark : turnAt(index);
  if (!target) return;
  current = { index: indexOf(target), mark: at };
  target.scrollIntoView({ block: "nearest", inline: "nearest" });
  view.scrollTop +=
    target.getBoundingClientRect().top - view.getBoundingClientRect().top - view.clientHeight / 3;
}
