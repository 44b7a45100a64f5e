// node compile.mjs FOLDER: runs bytecode.py in the page's own Python, on the archives in FOLDER.

import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

// A fixed seed keeps the output the same. Tracebacks keep their lines without columns, in a sixth less space.
const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" } });
pyodide.mountNodeFS("/scratch", process.argv[2]);
try {
  pyodide.runPython(readFileSync(new URL("bytecode.py", import.meta.url), "utf8"));
} catch (error) {
  // Uncaught, it would be printed below a megabyte of minified source.
  console.error(error.message);
  process.exitCode = 1;
}
