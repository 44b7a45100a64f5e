/** Starts the worker without PyScript: from file://, or for a page on another origin. */

const RUNTIME = [
  "pyodide.mjs",
  "pyodide.asm.mjs",
  "pyodide.asm.wasm",
  "python_stdlib.zip",
  "pyodide-lock.json",
];

/** @type {import("./connection.js").Spawn} */
export async function spawnStandalone(loader) {
  const names = [...RUNTIME.map((name) => `pyodide/${name}`), ...Object.keys(loader.files), "standalone.js"];
  const assets = Object.fromEntries(
    await Promise.all(names.map(async (name) => [name, await loader.load(name)])),
  );
  const source = await assets["standalone.js"].text();
  // Chromium starts no blob: module worker from file://, and sites' policies more often allow blob: than data:.
  const address =
    location.protocol === "file:"
      ? `data:text/javascript,${encodeURIComponent(source)}`
      : URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  const worker = new Worker(address, { type: "module", name: "chatbinder" });
  worker.postMessage({ assets, files: loader.files });
  return worker;
}
