/** What the engine needs of a browser. */

// The smallest modules that use WebAssembly's exception handling (a tag section) and reference types
// (a function that takes an externref), both of which Pyodide is compiled with.
const HEADER = [0, 97, 115, 109, 1, 0, 0, 0];
const EXCEPTIONS = [...HEADER, 1, 4, 1, 96, 0, 0, 13, 3, 1, 0, 0];
const REFERENCES = [...HEADER, 1, 5, 1, 96, 1, 111, 0];

/** It may be absent, turned off, or forbidden by the policy of a page that embeds the menu. */
function compilesWebAssembly() {
  try {
    return Boolean(new WebAssembly.Module(new Uint8Array(HEADER)));
  } catch {
    return false;
  }
}

/** @returns {string[]} The names of the features that this browser lacks, or has turned off. */
export function missingFeatures() {
  const wasm = compilesWebAssembly();
  const present = {
    WebAssembly: wasm,
    "WebAssembly exceptions": !wasm || WebAssembly.validate(new Uint8Array(EXCEPTIONS)),
    "WebAssembly reference types": !wasm || WebAssembly.validate(new Uint8Array(REFERENCES)),
    "Web Workers": typeof Worker === "function",
    "Compression Streams": typeof DecompressionStream === "function",
    "Promise.withResolvers": typeof Promise.withResolvers === "function",
  };
  return Object.entries(present).flatMap(([name, found]) => (found ? [] : [name]));
}
