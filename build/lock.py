"""Pins the Python packages of pyproject.toml in build/requirements.lock. Needs uv on PATH.

Versions that are already pinned stay. Arguments go to `uv pip compile`, as in `--upgrade-package typst`.
"""

import sys

from toolchain import LOCK, run

if __name__ == "__main__":
    run(
        *("uv", "pip", "compile", "pyproject.toml", "--group", "build", "--group", "check"),
        *("--universal", "--python-version", "3.11", "--generate-hashes"),
        *("--no-header", "--no-annotate", "--quiet", "--output-file", str(LOCK)),
        *sys.argv[1:],
    )
