/** Which conversations are ticked. Ticks outlast a search, so that several searches can make one export. */

import { byId } from "../dom.js";
import { ask, latestOnly } from "../python.js";
import { locale } from "../settings.js";
import { state, update, watch } from "../state.js";
import { t } from "../words.js";

const all = byId("tick-all", HTMLInputElement);
/** @type {string | null} The last row ticked by hand: where a range begins. */
let anchor = null;
/** @type {Promise<unknown>} */
let pending = Promise.resolve();

/** Every listed conversation in order: the full matches and, if asked for, the near ones. */
const listedKeys = (near = false) => ask("keys", { query: state.query, locale: locale(), near });

/** What Export means: the ticked conversations in the chosen order, or all full matches. */
export async function keysToExport() {
  const { query } = state;
  await pending;
  const order = { query, locale: locale() };
  return state.ticked.size ? ask("in_order", { ...order, keys: [...state.ticked] }) : ask("keys", order);
}

export function setUpTicks() {
  all.onchange = () => tickAmongListed(all.checked, false, (keys) => keys);
  byId("untick").onclick = () => {
    update({ ticked: new Set() });
    all.focus();
  };
  watch(["ticked", "language"], () => {
    const count = state.ticked.size;
    Object.assign(byId("untick"), { hidden: !count, textContent: t("list.untick", { count }) });
  });
  watch(["ticked", "listed"], drawAll);
}

/**
 * @param {string} key
 * @param {boolean} on
 * @param {boolean} range Whether to include the rows back to the one ticked before.
 */
export function tick(key, on, range) {
  const from = anchor;
  anchor = key;
  setTicks([key], on);
  if (!range || !from) return;
  tickAmongListed(on, true, (keys) => {
    const [first, last] = [keys.indexOf(from), keys.indexOf(key)].sort((a, b) => a - b);
    return first < 0 ? [] : keys.slice(first, last + 1);
  });
}

/**
 * @param {boolean} on
 * @param {boolean} near
 * @param {(listed: string[]) => string[]} pick
 */
function tickAmongListed(on, near, pick) {
  const done = listedKeys(near).then((keys) => setTicks(pick(keys), on));
  pending = done.catch(() => {});
}

/**
 * @param {string[]} keys
 * @param {boolean} on
 */
function setTicks(keys, on) {
  const ticked = new Set(state.ticked);
  for (const key of keys) on ? ticked.add(key) : ticked.delete(key);
  update({ ticked });
}

const drawAll = latestOnly(async (isStale) => {
  const keys = state.ticked.size ? await listedKeys().catch(() => []) : [];
  if (isStale()) return;
  const count = keys.filter((key) => state.ticked.has(key)).length;
  all.checked = count > 0 && count === keys.length;
  all.indeterminate = count > 0 && count < keys.length;
  all.disabled = !state.listed.matched;
});
