/** Pyodide as PyScript loads it. Left alone, it only logs a failure of one of its files and never answers. */

// @ts-expect-error The build puts this file beside Pyodide's.
import { loadPyodide as load } from "./pyodide.mjs";

/** @param {object} options */
export function loadPyodide(options) {
  const { error } = console;
  return new Promise((resolve, reject) => {
    /** @param {any} cause PyScript passes on only an Error, which an exit of Python is not. */
    const fail = (cause) => reject(new Error(`Python could not be loaded: ${cause?.message ?? cause}`));
    console.error = (...words) => fail(words.join(" "));
    self.addEventListener("unhandledrejection", ({ reason }) => fail(reason));
    const instantiate = WebAssembly.instantiateStreaming;
    WebAssembly.instantiateStreaming = (source, imports) => {
      const started = instantiate(source, imports);
      started.catch(fail);
      return started;
    };
    load(options).then(resolve, fail);
  }).finally(() => Object.assign(console, { error }));
}
