"""Typst's compiler for a set of fonts, kept for the next document."""

import shutil
import weakref
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import TYPE_CHECKING, Any

from chatbinder.writers.writer import UnavailableError

if TYPE_CHECKING:
    import typst

# Typst forgets a layout only after this many further compilations have not used it.
_CACHE_AGE = 11
# Ten documents' layouts are worth dropping at once when the source of each is longer than this.
_LARGE_SOURCE = 100_000


class TypesetError(Exception):
    """Typst refused the source, or panicked. The argument is its diagnostic."""


@dataclass(frozen=True, slots=True)
class FontSources:
    folders: tuple[Path, ...] = ()
    system: bool = False
    # If given, only these files of the first folder count.
    only: frozenset[str] | None = None


def run_typst(compiler: "typst.Compiler", source: bytes, **settings: Any) -> list[bytes]:
    """Every call into Typst passes through here, where the benchmark times it."""
    output = compiler.compile(source, **settings)
    return [output] if isinstance(output, bytes) else output or []


class Compiler:
    def __init__(self, sources: FontSources) -> None:
        try:
            import typst
        except ImportError as error:
            raise UnavailableError("typst") from error
        folders = list(sources.folders)
        if sources.only is not None:
            # Typst scans whole folders. This one goes when the compiler does.
            chosen = Path(mkdtemp())
            weakref.finalize(self, shutil.rmtree, chosen, ignore_errors=True)
            for name in sorted(sources.only):
                shutil.copyfile(folders[0] / name, chosen / name)
            folders[0] = chosen
        self._fonts = typst.Fonts(sources.system, True, list(folders))
        self._open = partial(typst.Compiler, font_paths=self._fonts)
        self._typst = self._open()
        faces = self._fonts.fonts()
        self.families = {face.family for face in faces}
        self.bold_families = {face.family for face in faces if face.weight >= 600}
        # Whether any font has a character, for those that have been asked about.
        self.coverage: dict[str, bool] = {}

    def compile(self, source: str, files: Mapping[str, bytes], **settings: Any) -> list[bytes]:
        """The PDF, or one PNG per page. The source names each of `files` as "/name"."""
        try:
            if not files:
                return run_typst(self._typst, source.encode(), **settings)
            with TemporaryDirectory() as root:
                for name, data in files.items():
                    Path(root, name).write_bytes(data)
                # A compiler keeps every file that it has read, so these get one of their own. It shares
                # the fonts and the caches.
                return run_typst(self._open(), source.encode(), root=root, **settings)
        except RuntimeError as error:
            raise TypesetError(getattr(error, "diagnostic", str(error))) from error
        except BaseException as error:
            # PyO3 raises a panic as a BaseException of a class that cannot be imported.
            if type(error).__name__ != "PanicException":
                raise
            self._typst = self._open()
            raise TypesetError(str(error)) from error
        finally:
            if len(source) + sum(map(len, files.values())) > _LARGE_SOURCE:
                self._forget()

    def _forget(self) -> None:
        for _ in range(_CACHE_AGE):
            run_typst(self._typst, b"", format="svg")


@lru_cache(maxsize=6)
def compiler_for(sources: FontSources) -> Compiler:
    """Raises UnavailableError where Typst is not installed."""
    return Compiler(sources)
