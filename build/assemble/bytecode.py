"""Runs inside Pyodide: puts bytecode in place of an archive's source, the same on every machine."""

import marshal
import zipfile
from importlib.util import MAGIC_NUMBER, source_hash

# PEP 552: the bytecode carries a hash in place of a date, and is never checked against a source file.
_UNCHECKED_HASH = (1).to_bytes(4, "little")


def rewrite(source_path: str, target_path: str) -> None:
    with zipfile.ZipFile(source_path) as source, zipfile.ZipFile(target_path, "w") as target:
        for name in sorted(source.namelist()):
            data, stored_as = source.read(name), name
            if name.endswith(".py"):
                code = compile(data, name, "exec", dont_inherit=True, optimize=2)
                data = MAGIC_NUMBER + _UNCHECKED_HASH + source_hash(data) + marshal.dumps(code)
                stored_as += "c"
            target.writestr(zipfile.ZipInfo(stored_as), data, zipfile.ZIP_DEFLATED, compresslevel=9)


if __name__ == "__main__":
    rewrite("/scratch/source.zip", "/scratch/compiled.zip")
