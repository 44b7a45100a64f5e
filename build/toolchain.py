"""Sets up what is missing on a machine that has only Python and Node. Uses the standard library alone."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
VENV_BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
# Before Python 3.12, `shutil.which` finds a path on Windows only by its full name.
VENV_PYTHON = VENV_BIN / ("python.exe" if os.name == "nt" else "python")
NODE_MODULES = ROOT / "node_modules"
LOCK = ROOT / "build" / "requirements.lock"

# For each browser: the setting that names it, its names on PATH, and Debian's packages.
_BROWSERS = {
    "chromium": ("CHATBINDER_CHROMIUM", ("chromium", "google-chrome", "chromium-browser"), "chromium"),
    "firefox": ("CHATBINDER_FIREFOX", ("firefox-esr", "firefox"), "firefox-esr"),
    "webkit": ("CHATBINDER_WEBKIT", ("WebKitWebDriver",), "webkit2gtk-driver"),
    # WebKit has no headless mode.
    "display": ("CHATBINDER_XVFB_RUN", ("xvfb-run",), "xvfb xauth"),
}


def run(program: str | Path, *arguments: str | Path) -> None:
    """Runs a program in the project's folder, and exits if it fails."""
    found = shutil.which(program) or sys.exit(f"{program} is needed, and is not on PATH.")
    if code := subprocess.run([found, *arguments], cwd=ROOT, check=False).returncode:
        sys.exit(f"{Path(program).name} failed with exit code {code}.")


def enter_environment() -> None:
    """Installs the pinned packages where needed, and continues the running script inside .venv."""
    if Path(sys.prefix).resolve() == VENV.resolve() and not _stale():
        return
    if sys.version_info < (3, 11):  # noqa: UP036 - this is what tells someone whose Python is older
        sys.exit("Chatbinder needs Python 3.11 or later.")
    with ThreadPoolExecutor() as pool:
        begun = [(stamp, digest, pool.submit(install)) for stamp, digest, install in _stale()]
        for stamp, digest, installing in begun:
            installing.result()
            stamp.write_text(digest)
    command = [str(VENV_PYTHON), *sys.argv]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    sys.stdout.flush()
    os.execv(command[0], command)


def _stale() -> list[tuple[Path, str, Callable[[], None]]]:
    steps = [(VENV, LOCK, _install_python), (NODE_MODULES, ROOT / "package-lock.json", _install_node)]
    stale: list[tuple[Path, str, Callable[[], None]]] = []
    for folder, lock, install in steps:
        stamp, digest = folder / ".installed", hashlib.sha256(lock.read_bytes()).hexdigest()
        if not stamp.exists() or stamp.read_text() != digest:
            stale.append((stamp, digest, install))
    return stale


def _install_python() -> None:
    print("Installing Python packages into .venv", flush=True)
    if not shutil.which("pip", path=VENV_BIN):
        run(sys.executable, "-m", "venv", VENV)
    install = (VENV_PYTHON, "-m", "pip", "install", "--quiet", "--no-deps")
    run(*install, "--require-hashes", "--requirement", LOCK)
    run(*install, "--no-build-isolation", "--editable", ROOT)


def _install_node() -> None:
    print("Installing npm packages into node_modules", flush=True)
    run("npm", "ci", "--no-audit", "--no-fund")


def find_browser(name: str) -> str | None:
    setting, programs, _ = _BROWSERS[name]
    if chosen := os.environ.get(setting):
        return chosen
    return next(filter(None, map(shutil.which, programs)), None)


def install_browsers() -> None:
    missing = [name for name in _BROWSERS if not find_browser(name)]
    if not missing:
        return
    if shutil.which("apt-get"):
        apt = ("env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq")
        apt_as_root = apt if os.geteuid() == 0 else ("sudo", *apt)
        run(*apt_as_root, "update")
        packages = (package for name in missing for package in _BROWSERS[name][2].split())
        run(*apt_as_root, "install", "--no-install-recommends", *packages)
        return
    if "chromium" in missing:
        run(VENV_PYTHON, "-m", "playwright", "install", "chromium")
    if "firefox" in missing:
        sys.exit("The tests need Firefox: put it on PATH, or name it in CHATBINDER_FIREFOX.")
    if {"webkit", "display"} & set(missing):
        print("WebKit's tests will fail: they need Linux, with WebKitWebDriver and xvfb-run.", flush=True)
