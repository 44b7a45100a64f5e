/** Pyodide as PyScript loads it. Left alone, it only logs a failure of its WebAssembly and never answers. */

// @ts-expect-error The build puts this file beside Pyodide's.
import { loadPyodide as load } from "./pyodide.mjs";

/** @param {object} options */
export function loadPyodide(options) {
  return new Promise((resolve, reject) => {
    const instantiate = WebAssembly.instantiateStreaming;
    WebAssembly.instantiateStreaming = (source, imports) => {
      const started = instantiate(source, imports);
      started.catch((error) => reject(new Error(`Python could not be loaded: ${error.message}`)));
      return started;
    };
    load(options).then(resolve, reject);
  });
}
