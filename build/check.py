"""Runs the linters, the type checkers and then every test. Arguments go to pytest."""

import os
import shutil
import subprocess
import sys

from toolchain import NODE_MODULES, ROOT, VENV_BIN, enter_environment, install_browsers, run

_CHECKS = (
    "ruff check --quiet",
    "ruff format --check --quiet",
    "mypy",
    "lint-imports",
    "biome ci --error-on-warnings",
    "tsc --project tsconfig.json",
    "tsc --project app/worker/tsconfig.json",
)


def main() -> int:
    enter_environment()
    install_browsers()
    # The Word writer's reference documents follow the design, which may have changed since they were made.
    run(sys.executable, ROOT / "build" / "reference_docx.py")
    run(sys.executable, ROOT / "build" / "generate.py")
    os.environ["PATH"] = os.pathsep.join([str(VENV_BIN), str(NODE_MODULES / ".bin"), os.environ["PATH"]])
    failed = []
    # Its makers publish it on neither PyPI nor npm.
    for command in (*_CHECKS, *(["actionlint"] if shutil.which("actionlint") else [])):
        print(f"== {command}", flush=True)
        if subprocess.call(command, cwd=ROOT, shell=True):
            failed.append(command)
    # Said here, so that pytest's summary stays the last line.
    print(f"== FAILED: {'; '.join(failed)}" if failed else "== Lint and types pass", flush=True)
    # The tests of one file stay in one process, where they share a running engine.
    pytest = [sys.executable, "-m", "pytest", "-q", "-n", "auto", "--maxprocesses", "4", "--dist", "loadfile"]
    return subprocess.call([*pytest, *sys.argv[1:]], cwd=ROOT) or int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
