/** The worker's script where PyScript cannot start it. Every file arrives by message; nothing is fetched. */

// Pyodide wants an address to resolve its files against. This one is reserved, and never asked.
const INDEX = "https://chatbinder.invalid/";

/**
 * @param {Blob} blob
 * @param {string} name Shown in stack traces, in place of a megabyte of data: address.
 */
function importBlob(blob, name) {
  const script = new Blob([blob, `\n//# sourceURL=${name}`], { type: "text/javascript" });
  // From file://, Chromium refuses a worker its own blob: addresses. A data: address is the last resort, because
  // Firefox links Typst several times more slowly from a script whose address is that long.
  return import(URL.createObjectURL(script)).catch(() => import(new FileReaderSync().readAsDataURL(script)));
}

/** @param {{assets: Record<string, Blob>, files: Record<string, string>}} message */
async function startPython({ assets, files }) {
  globalThis.fetch = async (address) => {
    const name = String(address).slice(INDEX.length);
    const type = name.endsWith(".wasm") ? "application/wasm" : "application/octet-stream";
    return new Response(assets[`pyodide/${name}`], { headers: { "Content-Type": type } });
  };
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["pyodide.mjs", "pyodide.asm.mjs"].map((name) => importBlob(assets[`pyodide/${name}`], name)),
  );
  const pyodide = await loadPyodide({ indexURL: INDEX, createPyodideModule });
  for (const [name, target] of Object.entries(files)) {
    const bytes = new Uint8Array(await assets[name].arrayBuffer());
    if (target.endsWith("/*")) pyodide.unpackArchive(bytes, "zip", { extractDir: target.slice(0, -1) });
    else pyodide.FS.writeFile(target, bytes);
  }
  return pyodide;
}

self.onmessage = ({ data }) => {
  const python = startPython(data);
  self.onmessage = ({ data: { port, handlers } }) => {
    python.then((pyodide) => pyodide.pyimport("worker.boot").start(port, handlers)).catch(reportError);
  };
};
