/** Starts the worker under PyScript. */

/** @type {import("./connection.js").Spawn} */
export function spawnWithPyScript(loader) {
  const listening = new AbortController();
  const failure = new Promise((_, reject) => {
    // When one of its files does not arrive, PyScript leaves that unhandled and never answers.
    const onRejection = (/** @type {PromiseRejectionEvent} */ event) => {
      if (!/fetch|import|load failed|SyntaxError/i.test(String(event.reason))) return;
      event.stopImmediatePropagation();
      reject(event.reason);
    };
    addEventListener("unhandledrejection", onRejection, { signal: listening.signal });
  });
  return Promise.race([spawn(loader), failure]).finally(() => listening.abort());
}

/** @type {import("./connection.js").Spawn} */
async function spawn(loader) {
  const { PyWorker } = await import(loader.address("pyscript/core.js"));
  // PyScript defines this element as the last step of setting itself up.
  await customElements.whenDefined("py-script");
  return PyWorker(loader.address("main.py"), {
    config: loader.address("pyscript.toml"),
    // PyScript takes an address here; without one it would ask its CDN for Pyodide.
    version: loader.address("pyodide/interpreter.js"),
  });
}
