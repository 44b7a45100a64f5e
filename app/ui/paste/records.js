/** Puts pasted conversations into the library, so that they come back if Python is restarted. */

import { amend, openPaste } from "../open/reading.js";
import { ask } from "../python.js";
import { reportFailure } from "../shell/notices.js";
import { letGo, libraryChanged, state, watch } from "../state.js";

/** @import {Paste} from "../protocol.js" */

/** @type {Map<string, Paste>} By key, the newest version alone: a restart never brings an older one back. */
const newest = new Map();

watch(["listed"], () => state.listed.total || state.reading || newest.clear());

/**
 * @param {string | null} key
 * @returns {key is string}
 */
export const isPasted = (key) => /^[^:]*:paste-/.test(key ?? "");

/** @param {string} key */
async function put(key) {
  const record = newest.get(key);
  if (record) await ask("put_paste", { record });
}

/**
 * It waits its turn after any files that are being read.
 * @param {string} key
 * @param {Paste} record
 * @param {() => void} then
 */
export function begin(key, record, then) {
  let begun = false;
  openPaste(async () => {
    if (!begun) newest.set(key, record);
    await put(key);
    if (!begun) then();
    begun = true;
  });
}

/**
 * @param {string} key
 * @param {Paste} record With no messages, to take the conversation away.
 */
export async function replace(key, record) {
  newest.set(key, record);
  await amend(() => put(key));
  if (!record.messages.length) letGo([key]);
  libraryChanged();
  // The older words are still in the search index.
  ask("purge", {}).catch(reportFailure);
}
