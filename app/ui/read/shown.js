/** The branch that the preview shows, and which of its messages are ticked. */

import { settings } from "../settings.js";
import { choose, chosen } from "../state.js";

/** @import {Outline, View} from "../protocol.js" */

export const shown = {
  /** @type {View | null} */
  view: null,
  /** @type {Outline | null} */
  outline: null,
  /** Whether the next branch to be shown should open at the search's passage. */
  seekHit: false,
};

const omitted = () => new Set(shown.view ? chosen(shown.view.key).choice.omitted : []);

/** A test of whether the message at an index will be exported. */
export function isIncluded() {
  const [ids, out] = [shown.outline?.ids ?? [], omitted()];
  const prompts = new Set(settings.answers_only ? shown.outline?.prompts.map(([index]) => index) : []);
  return (/** @type {number} */ index) => !ids[index]?.some((id) => out.has(id)) && !prompts.has(index);
}

export function includedCount() {
  const included = isIncluded();
  return shown.outline?.ids.filter((_, index) => included(index)).length ?? 0;
}

/**
 * Leaves out, or takes back in, the messages from `start` and before `stop`.
 * @param {number} start
 * @param {number} stop
 * @param {boolean} out
 */
export function omit(start, stop, out) {
  if (!shown.view || !shown.outline) return;
  const ids = omitted();
  for (const id of shown.outline.ids.slice(start, stop).flat()) out ? ids.add(id) : ids.delete(id);
  choose(shown.view.key, { omitted: [...ids] });
}
