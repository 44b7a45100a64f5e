"""Keeps costly build products in .cache/, named by what they were made from."""

import base64
import hashlib
import os
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from toolchain import ROOT

CACHE = ROOT / ".cache" / "build"
_KEEP_SECONDS = 7 * 24 * 3600

# Relative POSIX paths and their contents.
Files = dict[str, bytes]


def fingerprint(pieces: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(piece).digest() for piece in pieces)).hexdigest()[:16]


def sha256(data: bytes) -> str:
    """In base64, as browsers spell it."""
    return base64.b64encode(hashlib.sha256(data).digest()).decode()


def fingerprint_files(files: Mapping[str, bytes]) -> str:
    return fingerprint(piece for name in sorted(files) for piece in (name.encode(), files[name]))


def cached(name: str, inputs: Iterable[bytes], make: Callable[[Path], bytes]) -> bytes:
    """What `make(scratch_folder)` returns for these inputs. Builds that run at once may share the cache."""
    path = CACHE / f"{fingerprint(inputs)}-{name}"
    if path.exists():
        os.utime(path)
        return path.read_bytes()
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE.parent) as scratch:
        product = Path(scratch, ".product")
        product.write_bytes(make(Path(scratch)))
        product.replace(path)
    return path.read_bytes()


def forget_unused() -> None:
    for path in CACHE.iterdir():
        if path.stat().st_mtime < time.time() - _KEEP_SECONDS:
            path.unlink(missing_ok=True)


def read_folder(folder: Path, prefix: str = "") -> Files:
    """Everything below a folder, but for hidden files and Python's caches."""
    names = (
        path.relative_to(folder) for path in sorted(folder.rglob("*"), key=Path.as_posix) if path.is_file()
    )
    return {
        prefix + name.as_posix(): (folder / name).read_bytes()
        for name in names
        if not any(part.startswith(".") or part == "__pycache__" for part in name.parts)
    }
