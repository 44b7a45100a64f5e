"""Runs the linters, the type checkers and then every test. Arguments go to pytest."""

import compileall
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from tempfile import TemporaryDirectory

from toolchain import NODE_MODULES, ROOT, VENV_BIN, enter_environment, install_browsers, run

_PYTHON_CHECKS = ("ruff check --quiet", "ruff format --check --quiet", "mypy", "lint-imports")
_PAGE_CHECKS = (
    "biome ci --error-on-warnings",
    "tsc --project tsconfig.json",
    "tsc --project app/worker/tsconfig.json",
)
# The tests of one file stay in one process, where they share a running engine. Files go in the order of
# their names: tests/browser takes longest, and the short files after it keep every process busy to the end.
_PYTEST = "-m pytest -q -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder"


def main() -> int:
    enter_environment()
    os.environ["PATH"] = os.pathsep.join([str(VENV_BIN), str(NODE_MODULES / ".bin"), os.environ["PATH"]])
    with TemporaryDirectory() as scratch, ThreadPoolExecutor() as background:
        building, installing = background.submit(_build, scratch), background.submit(install_browsers)
        failed = _failing(*_PYTHON_CHECKS)
        site = building.result()
        # The tests start the engine in many processes, and PYTHONDONTWRITEBYTECODE has each compile it anew.
        compileall.compile_dir(ROOT / "app" / "chatbinder", quiet=1)
        # The makers of actionlint publish it on neither PyPI nor npm.
        failed += _failing(*_PAGE_CHECKS, *filter(shutil.which, ["actionlint"]))
        installing.result()
        # Said here, so that pytest's summary stays the last line.
        print(f"== FAILED: {'; '.join(failed)}" if failed else "== Lint and types pass", flush=True)
        pytest = [sys.executable, *_PYTEST.split(), *sys.argv[1:]]
        code = subprocess.call(pytest, cwd=ROOT, env=os.environ | {"CHATBINDER_DIST": site})
    return code or int(bool(failed))


def _build(folder: str) -> str:
    """Writes the generated files, which tsc and the Word writer need, and returns the site to test."""
    if given := os.environ.get("CHATBINDER_DIST"):
        run(sys.executable, ROOT / "build" / "reference_docx.py")
        run(sys.executable, ROOT / "build" / "generate.py")
    else:
        run(sys.executable, ROOT / "build" / "dist.py", folder)
    return given or folder


def _failing(*commands: str) -> list[str]:
    failed = []
    for command in commands:
        print(f"== {command}", flush=True)
        if subprocess.call(command, cwd=ROOT, shell=True):
            failed.append(command)
    return failed


if __name__ == "__main__":
    sys.exit(main())
