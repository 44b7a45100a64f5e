/** Pyodide as PyScript loads it. Left alone, it only logs a failure of one of its files and never answers. */

// @ts-expect-error The build puts this file beside Pyodide's.
import { loadPyodide as load } from "./pyodide.mjs";

/** @param {object} options */
export function loadPyodide(options) {
  const { error } = console;
  return new Promise((resolve, reject) => {
    /** @param {unknown} cause */
    const fail = (cause) => reject(new Error(`Python could not be loaded: ${cause}`));
    // Pyodide tells of a missing or damaged standard library by these two ways alone.
    console.error = (...words) => fail(words.join(" "));
    self.addEventListener("unhandledrejection", ({ reason }) => fail(reason));
    const instantiate = WebAssembly.instantiateStreaming;
    WebAssembly.instantiateStreaming = (source, imports) => {
      const started = instantiate(source, imports);
      started.catch(fail);
      return started;
    };
    load(options).then(resolve, reject);
  }).finally(() => Object.assign(console, { error }));
}
