/** Starts the worker under PyScript. */

/** @type {import("./connection.js").Spawn} */
export async function spawnWithPyScript(loader) {
  const { PyWorker } = await import(loader.address("pyscript/core.js"));
  // PyScript defines this element as the last step of setting itself up.
  await customElements.whenDefined("py-script");
  return PyWorker(loader.address("main.py"), {
    config: loader.address("pyscript.toml"),
    // PyScript takes an address here; without one it would ask its CDN for Pyodide.
    version: loader.address("pyodide/interpreter.js"),
  });
}
