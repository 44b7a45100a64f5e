/** Has Python load what the preview needs while nobody is waiting, so that the first one opens at once. */

import { ask, started } from "../python.js";
import { state, watch } from "../state.js";

const IDLE_MILLISECONDS = 1000;

export function warmWhenIdle() {
  let [timer, warm, attempt] = [0, false, new AbortController()];

  async function tryNow() {
    attempt = new AbortController();
    // The preview loads the same things itself, so an attempt that is dropped costs nothing.
    await ask("warm", {}, { signal: attempt.signal }).then(
      () => (warm = true),
      () => {},
    );
  }

  function wait() {
    clearTimeout(timer);
    attempt.abort();
    if (!warm && !state.reading && !state.exporting) timer = setTimeout(tryNow, IDLE_MILLISECONDS);
  }

  started.then(
    () => {
      watch(["reading", "exporting", "query"], wait);
      wait();
    },
    () => {},
  );
}
