/** While nobody is waiting, has Python load what the preview needs, and then index the library. */

import { byId } from "../dom.js";
import { ask, isDeath, nameOf, started } from "../python.js";
import { state, watch } from "../state.js";

const IDLE_MILLISECONDS = 1000;

let [timer, attempt] = [0, new AbortController()];
let isWarm = false;
/** The revision of the library that needs no more indexing. */
let indexed = -1;

export function setUp() {
  started.then(() => {
    watch(["reading", "exporting", "revision", "listed", "query", "open", "choices", "settings"], wait);
    for (const type of ["keydown", "pointerdown"]) addEventListener(type, wait, true);
    wait();
  });
}

function wait() {
  clearTimeout(timer);
  attempt.abort();
  if (!state.reading && !state.exporting) timer = setTimeout(work, IDLE_MILLISECONDS);
}

/** Searching and the preview do without either, so nothing is lost if this is dropped or fails. */
async function work() {
  // A slow search is not to share Python with them.
  if (byId("list-view").ariaBusy === "true") return wait();
  attempt = new AbortController();
  const [{ signal }, { revision, listed }] = [attempt, state];
  try {
    if (!isWarm) await ask("warm", {}, { signal });
    isWarm = true;
    if (!listed.total || indexed >= revision) return;
    await ask("index", {}, { signal });
    indexed = revision;
  } catch (error) {
    // An index that Python has no memory for would stop it again after every restart.
    if (nameOf(error) !== "AbortError") indexed = isDeath(error) ? Infinity : revision;
  }
}
