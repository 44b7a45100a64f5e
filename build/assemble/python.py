"""The Python that the worker loads, as archives of bytecode: compiling in the page would double its start."""

import json
import re
import zipfile
from pathlib import Path

from assemble.cache import Files, cached, fingerprint_files, read_folder
from assemble.lexers import split_lexers
from assemble.wheels import engine_wheel, page_wheels, unzip
from chatbinder.locales.labels import LANGUAGES, RECOGNISED, catalogue
from chatbinder.writers.shared.lexers import RARE_LEXERS
from toolchain import NODE_MODULES, ROOT, run

_HERE = Path(__file__).parent
_PYODIDE = NODE_MODULES / "pyodide"
_WORKER = ROOT / "app" / "worker"
_NOT_FOR_RUNNING = ("/page.json", "/menu.json", ".pyi", "py.typed", ".c", ".h", ".pyx", "port.yaml")
_LEFT_OUT = tuple(re.sub("#.*", "", (_HERE / "left-out.txt").read_text("utf-8")).split())


def runtime() -> Files:
    names = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
    stdlib = _runnable((_PYODIDE / "python_stdlib.zip").read_bytes())
    return {f"pyodide/{name}": (_PYODIDE / name).read_bytes() for name in names} | {
        "pyodide/python_stdlib.zip": _compiled("stdlib.zip", stdlib),
        "pyodide/interpreter.js": (_WORKER / "interpreter.js").read_bytes(),
    }


def engine() -> Files:
    """The files that pyscript.toml names, the rare lexers, and the scripts that start a worker."""
    worker = read_folder(_WORKER, "worker/")
    scripts = {name: worker.pop(f"worker/{name}") for name in ("main.py", "standalone.js")}
    del worker["worker/interpreter.js"], worker["worker/mermaid.js"], worker["worker/tsconfig.json"]
    packages: Files = {}
    libraries: Files = {}
    for project, wheel in page_wheels().items():
        if project != "typst":
            files = _runnable(wheel)
            if all(name.endswith(".py") for name in files):
                libraries |= files
            else:
                # latex2mathml looks up its own version when it is imported.
                packages |= files | unzip(wheel, ".dist-info/METADATA")
    libraries, rare_lexers = split_lexers(libraries)
    archives = {
        "engine.zip": _in_english(_runnable(engine_wheel())) | worker,
        "packages.zip": packages,
        "libraries.zip": libraries,
        RARE_LEXERS: rare_lexers,
    }
    compiled = {name: _compiled(name, files) for name, files in archives.items()}
    return scripts | compiled | {"pyscript.toml": (ROOT / "pyscript.toml").read_bytes()}


def _in_english(engine: Files) -> Files:
    """Another language is fetched when it is chosen, but for the few labels that readers look for."""
    for code in LANGUAGES[1:]:
        folder, labels = f"chatbinder/locales/{code}/", catalogue(code, "labels")
        engine = {name: data for name, data in engine.items() if not name.startswith(folder)}
        engine[f"{folder}labels.json"] = json.dumps({key: labels[key] for key in RECOGNISED}).encode()
    return engine


def _runnable(archive: bytes) -> Files:
    return {
        name: data
        for name, data in unzip(archive).items()
        if not (name.startswith(_LEFT_OUT) or name.endswith(_NOT_FOR_RUNNING) or ".dist-info/" in name)
    }


def _compiled(name: str, files: Files) -> bytes:
    def make(scratch: Path) -> bytes:
        with zipfile.ZipFile(scratch / "source.zip", "w") as archive:
            for path, data in files.items():
                archive.writestr(path, data)
        run("node", _HERE / "compile.mjs", scratch)
        return (scratch / "compiled.zip").read_bytes()

    tools = (_HERE / "compile.mjs", _HERE / "bytecode.py", _PYODIDE / "package.json")
    return cached(name, [fingerprint_files(files).encode(), *(tool.read_bytes() for tool in tools)], make)
