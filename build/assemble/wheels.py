"""The engine's wheel, and its dependencies' wheels for WebAssembly, at the versions that the tests run."""

import io
import re
import sys
import tempfile
import tomllib
import zipfile
from functools import cache, partial
from importlib import metadata
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from assemble.cache import Files, cached
from toolchain import LOCK, ROOT, run

_PLATFORM = ("--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14")
_MARKERS = {"python_version": "3.14", "python_full_version": "3.14.0", "sys_platform": "emscripten"}
# The page takes dates and zones from the browser, and draws its own progress bars.
_COMMAND_LINE_ONLY = {"babel", "tqdm", "tzdata"}


def unzip(data: bytes, containing: str = "") -> Files:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = (name for name in archive.namelist() if containing in name and not name.endswith("/"))
        return {name: archive.read(name) for name in names}


def engine_wheel() -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        (wheel,) = WheelBuilder(str(ROOT)).build(directory=folder, versions=["standard"])
        return Path(wheel).read_bytes()


@cache
def page_wheels() -> dict[str, bytes]:
    """By project name."""
    pins = {name: _pin(name) for name in _page_dependencies()}
    return {
        name: cached(f"{name}.whl", [pin.encode(), repr(_PLATFORM).encode()], partial(_download, pin))
        for name, pin in pins.items()
    }


def _page_dependencies() -> list[str]:
    pending = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    found: set[str] = set()
    while pending:
        requirement = Requirement(pending.pop())
        name = canonicalize_name(requirement.name)
        if name not in found | _COMMAND_LINE_ONLY and _applies(requirement):
            found.add(name)
            pending += metadata.requires(name) or []
    return sorted(found)


def _applies(requirement: Requirement) -> bool:
    return not requirement.marker or requirement.marker.evaluate({**_MARKERS, "extra": ""})


def _pin(name: str) -> str:
    """The lock's line for a project, without its marker: pip would judge that by this machine's Python."""
    for line in re.sub(r"\\\n\s*", "", LOCK.read_text("utf-8")).splitlines():
        text, flag, hashes = line.partition("--hash")
        requirement = Requirement(text)
        if requirement.name == name and _applies(requirement):
            return f"{name}{requirement.specifier} {flag}{hashes}"
    sys.exit(f"{name} is not pinned: run build/lock.py.")


def _download(pin: str, scratch: Path) -> bytes:
    print(f"Downloading {pin.split()[0]} for WebAssembly", flush=True)
    (scratch / "pin.txt").write_text(pin)
    run(
        *(sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:", *_PLATFORM),
        *("--require-hashes", "--requirement", str(scratch / "pin.txt"), "--dest", str(scratch)),
    )
    (wheel,) = scratch.glob("*.whl")
    return wheel.read_bytes()
