/** The list of conversations. Python holds it; the page has only the rows in and near the view. */

import { byId } from "../dom.js";
import { ask, latestOnly } from "../python.js";
import { openConversation } from "../read/reader.js";
import { locale } from "../settings.js";
import { reportFailure } from "../shell/notices.js";
import { state, update, watch } from "../state.js";
import { isFiltered } from "./filters.js";
import { RowView } from "./row.js";
import { setUpTicks, tick } from "./ticks.js";

/** @import {Listing, Search} from "../protocol.js" */

const SPARE_ROWS = 12;
// Laying out new text is most of a keystroke's time, so rows out of view wait until the others are painted.
const SPARE_DELAY_MILLISECONDS = 60;
// Snippets need conversations rebuilt, which should not come between two keystrokes.
const SNIPPET_DELAY_MILLISECONDS = 90;

const view = byId("list-view");
const list = byId("list");
/** @type {Map<string, RowView>} In the order shown. */
let rows = new Map();
let held = { start: 0, stop: 0 };
/** The row that Tab reaches, and that arrow keys move from. */
let active = 0;
/** @type {((row: RowView) => void) | null} What to do with the active row once it has arrived. */
let arrival = null;
/** The search that is running, and its snippets. */
let search = new AbortController();
let [spareTimer, snippetTimer] = [0, 0];
/** How many full matches the list has, and how many near ones after them. */
let size = { full: 0, near: 0 };
const heading = byId("near-heading");

export function setUpList() {
  setUpTicks();
  watch(["query"], () => {
    [active, view.scrollTop] = [0, 0];
    search.abort();
  });
  watch(["query", "revision", "language", "settings"], refresh);
  watch(
    ["listed"],
    () => state.listed.total || draw({ total: 0, full: 0, near: 0, complete: true, start: 0, rows: [] }),
  );
  watch(["ticked"], () => size.near && refresh());
  watch(["ticked", "open"], drawStates);
  view.addEventListener("scroll", refillIfShort, { passive: true });
  new ResizeObserver(refillIfShort).observe(view);
  view.addEventListener("keydown", onKey);
  byId("search").addEventListener("keydown", (event) => {
    if (event.isComposing || !["ArrowDown", "Enter"].includes(event.key)) return;
    event.preventDefault();
    arrival = event.key === "Enter" ? (row) => row.button.click() : (row) => row.button.focus();
    [active, view.scrollTop] = [0, 0];
    refresh();
  });
}

/** Puts the focus back on the row that was last used. */
export function focusList() {
  goTo(active, (row) => row.button.focus());
}

const rowHeight = () =>
  Number.parseFloat(getComputedStyle(list).getPropertyValue("--row")) *
  Number.parseFloat(getComputedStyle(document.documentElement).fontSize);

function inView() {
  const start = Math.floor(view.scrollTop / rowHeight());
  return { start, stop: start + Math.ceil((view.clientHeight || innerHeight) / rowHeight()) + 1 };
}

function refillIfShort() {
  const { start, stop } = inView();
  const [first, last] = [
    Math.max(0, start - SPARE_ROWS / 2),
    Math.min(size.full + size.near, stop + SPARE_ROWS / 2),
  ];
  if (view.clientHeight && rows.size && (first < held.start || last > held.stop)) refresh();
}

const refresh = latestOnly(async () => {
  if (!state.reading && document.body.dataset.screen !== "library" && !state.listed.total) return;
  search.abort();
  search = new AbortController();
  const [{ signal }, { query, reading, revision }] = [search, state];
  const { start, stop } = inView();
  const range = { start: Math.max(0, start - SPARE_ROWS), count: stop - start + 2 * SPARE_ROWS };

  /** @param {Listing} listing */
  function take(listing) {
    if (query !== state.query) return;
    // The best so far can be read while the rest are found, but their number is not told.
    if (!listing.counted) return draw(listing);
    view.ariaBusy = "false";
    const complete = !reading && !state.reading && revision === state.revision;
    const listed = {
      total: listing.total,
      private: listing.private,
      matched: listing.matched,
      filtered: isFiltered(query),
      complete,
    };
    draw(listing);
    const isLone = complete && !state.listed.complete && listing.total - listing.private === 1;
    if (JSON.stringify(listed) !== JSON.stringify(state.listed)) update({ listed });
    // An overview of one conversation would say nothing.
    if (isLone && listing.rows.length) update({ open: listing.rows[0].key });
    if (listing.complete || listing.full) arrive();
    fetchSnippets(query, signal);
  }

  view.ariaBusy = "true";
  const ticked = query.text ? [...state.ticked] : [];
  // Only its first answer is waited for, so that the list can be scrolled while the search goes on.
  await new Promise((answered) => {
    const onEvent = (/** @type {Listing} */ listing) => answered(take(listing));
    ask("find", { query, locale: locale(), ticked, ...range }, { signal, onEvent })
      .then(take, reportFailure)
      .finally(() => answered(null));
  });
});

/**
 * @param {Omit<Listing, "private" | "matched" | "counted">} listing
 * @param {boolean} withSpare Scrolling needs them at once, and a keystroke leaves the list at its top.
 */
function draw(listing, withSpare = view.scrollTop > 0) {
  const { full, near, complete, start, total, rows: data } = listing;
  size = { full, near };
  const focused = document.activeElement;
  const hadFocus = list.contains(focused);
  const [before, seen] = [rows, inView()];
  rows = new Map();
  const keys = new Set(data.map(({ key }) => key));
  for (const [key, row] of before) if (!keys.has(key)) row.element.remove();
  let next = list.firstElementChild;
  for (const [at, { key }] of data.entries()) {
    const index = start + at;
    const isDue = withSpare || index < seen.stop;
    const row = before.get(key) ?? (isDue && newRow(key));
    if (!row) continue;
    rows.set(key, row);
    row.draw(data[at], index, full + near, index >= full);
    if (row.element === next) next = next.nextElementSibling;
    else list.insertBefore(row.element, next);
  }
  clearTimeout(spareTimer);
  if (rows.size < data.length) {
    spareTimer = setTimeout(() => {
      draw(listing, true);
      if (complete) arrive();
    }, SPARE_DELAY_MILLISECONDS);
  }
  held = { start, stop: start + data.length };
  list.style.setProperty("--count", String(full + near));
  heading.style.setProperty("--index", String(full));
  heading.hidden = !near;
  byId("list-empty").hidden = full + near > 0 || !total || !complete;
  if (hadFocus && focused instanceof HTMLElement)
    (focused.isConnected ? focused : view).focus({ preventScroll: true });
  drawStates();
}

function drawStates() {
  const isDrawn = [...rows.values()].some(({ index }) => index === active);
  const stop = isDrawn ? active : Math.max(held.start, inView().start);
  for (const row of rows.values()) row.drawState(row.index === stop);
}

/** @param {string} key */
function newRow(key) {
  const row = new RowView(key);
  row.box.onclick = (event) => tick(key, row.box.checked, event.shiftKey);
  row.button.onclick = (event) => {
    if (event.shiftKey || event.ctrlKey || event.metaKey) tick(key, !row.box.checked, event.shiftKey);
    else openConversation(key);
  };
  row.element.addEventListener("focusin", () => {
    active = row.index;
    drawStates();
  });
  return row;
}

/**
 * @param {Search} query
 * @param {AbortSignal} signal
 */
function fetchSnippets(query, signal) {
  const lacking = () => [...rows.values()].filter((row) => row.snippetText !== query.text);
  clearTimeout(snippetTimer);
  if (!query.text.trim()) for (const row of lacking()) row.drawSnippet([], query.text);
  else snippetTimer = setTimeout(request, SNIPPET_DELAY_MILLISECONDS);

  function request() {
    const { start } = inView();
    const wanted = lacking().sort((a, b) => Number(a.index < start) - Number(b.index < start));
    const keys = wanted.map(({ key }) => key);
    /** @param {{key: string, snippet: string[]}} event */
    const onEvent = ({ key, snippet }) => rows.get(key)?.drawSnippet(snippet, query.text);
    if (keys.length)
      ask("snippets", { keys, query, locale: locale() }, { signal, onEvent }).catch(reportFailure);
  }
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const page = Math.max(1, Math.floor(view.clientHeight / rowHeight()));
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -Infinity, End: Infinity }[
    event.key
  ];
  if (step === undefined) return;
  event.preventDefault();
  const onBox = event.target instanceof HTMLInputElement;
  goTo(active + step, (row) => (onBox ? row.box : row.button).focus());
}

/**
 * @param {number} index
 * @param {(row: RowView) => void} then
 */
function goTo(index, then) {
  active = Math.max(0, Math.min(size.full + size.near - 1, index));
  const top = active * rowHeight() + (active >= size.full ? heading.offsetHeight : 0);
  view.scrollTop = Math.min(top, Math.max(view.scrollTop, top + rowHeight() - view.clientHeight));
  arrival = then;
  arrive();
}

function arrive() {
  const row = [...rows.values()].find(({ index }) => index === active);
  const then = arrival;
  if (row || !rows.size) arrival = null;
  if (row) then?.(row);
}
