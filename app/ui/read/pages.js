/** Keeps a run of messages in the page, fetching more as the person scrolls and dropping the far ones. */

import { byId } from "../dom.js";
import { ask } from "../python.js";
import { afterPause, state, update } from "../state.js";
import { shown } from "./shown.js";
import { drawnTurns, drawTicks, drawTurn, indexOf } from "./turn.js";

/** @typedef {{index: number, top: number}} Place A message, and how far below the view's top edge it begins. */

const MOST_TURNS = 150;

const view = byId("reader-view");
const turns = byId("turns");
const [earlier, later] = [byId("earlier"), byId("later")];
const edges = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) if (isIntersecting) extend(target === earlier);
  },
  { root: view, rootMargin: "600px" },
);
/** Counts requests, so that only the last one's answer is drawn. */
let latest = 0;
let busy = false;

export function setUpPages() {
  earlier.onclick = () => extend(true);
  later.onclick = () => extend(false);
  view.addEventListener("scroll", afterPause(notePlace));
}

function notePlace() {
  const { index, top } = firstInView();
  const [key, id] = [shown.view?.key, shown.outline?.ids[index]?.[0]];
  if (key && id && Number.isFinite(top) && id !== state.places.get(key))
    update({ places: new Map(state.places).set(key, id) });
}

/** @param {Element} element */
export const topOf = (element) => element.getBoundingClientRect().top - view.getBoundingClientRect().top;

/** @param {number} index */
export const turnAt = (index) => drawnTurns().find((element) => indexOf(element) === index);

/**
 * The message that holds the focus, or else the first one in view.
 * @returns {Place}
 */
export function firstInView() {
  const visible = drawnTurns().filter(
    (one) => topOf(one) + one.offsetHeight > 0 && topOf(one) < view.clientHeight,
  );
  const element = visible.find((one) => one.contains(document.activeElement)) ?? visible[0];
  return element ? { index: indexOf(element), top: topOf(element) } : { index: 0, top: Infinity };
}

/** @param {Place} place */
function returnTo({ index, top }) {
  const element = turnAt(index);
  view.scrollTop = element && Number.isFinite(top) ? view.scrollTop + topOf(element) - top : 0;
}

/**
 * Fetches the runs that a view needs, unless something else is asked for meanwhile.
 * @param {{start: number, stop: number, backwards?: boolean}[]} runs
 */
async function fetchRuns(runs) {
  const [mine, source] = [++latest, shown.view];
  if (!source) return null;
  busy = true;
  try {
    const wanted = runs.filter(({ start, stop }) => start < stop);
    const fetched = await Promise.all(wanted.map((run) => ask("turns", { view: source, ...run })));
    return mine === latest && source === shown.view
      ? fetched.flat().map((turn) => drawTurn(turn, source))
      : null;
  } finally {
    if (mine === latest) busy = false;
  }
}

const total = () => shown.outline?.ids.length ?? 0;

/**
 * Draws the messages around a place afresh, keeping the focus on the same control.
 * @param {Place} place
 */
export async function showInPlace(place) {
  const index = Math.min(place.index, total() - 1);
  const elements = await fetchRuns([
    { start: 0, stop: index, backwards: true },
    { start: index, stop: total() },
  ]);
  if (!elements) return;
  const focused = turns.contains(document.activeElement) ? document.activeElement : null;
  const [focusedIndex, name] = [indexOf(focused), focused?.getAttribute("name")];
  turns.replaceChildren(...elements);
  settle({ ...place, index });
  const successor = turnAt(focusedIndex)?.querySelector(`header [name="${name}"]`) ?? view;
  if (focused && successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}

/** @param {number} index */
export const showFrom = (index) => showInPlace({ index, top: index ? 0 : Infinity });

/** @param {boolean} backwards */
async function extend(backwards) {
  if (busy || !turns.firstElementChild) return;
  const [first, last] = [indexOf(turns.firstElementChild), indexOf(turns.lastElementChild)];
  const elements = await fetchRuns([
    backwards ? { start: 0, stop: first, backwards } : { start: last + 1, stop: total() },
  ]);
  if (!elements?.length) return;
  const place = firstInView();
  if ([earlier, later].some((button) => button === document.activeElement))
    view.focus({ preventScroll: true });
  if (backwards) turns.prepend(...elements);
  else turns.append(...elements);
  const drawn = drawnTurns();
  for (const far of backwards ? drawn.slice(MOST_TURNS) : drawn.slice(0, -MOST_TURNS)) far.remove();
  settle(place);
}

/** @param {Place} place */
function settle(place) {
  drawTicks();
  earlier.hidden = !(indexOf(turns.firstElementChild) > 0);
  later.hidden = !(indexOf(turns.lastElementChild) < total() - 1);
  returnTo(place);
  // Observing afresh reports an edge that is still in view.
  edges.disconnect();
  edges.observe(earlier);
  edges.observe(later);
}
