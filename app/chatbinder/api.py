"""The public Python API. docs/python.md describes it."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from chatbinder.bundle import Report
from chatbinder.bundle.files import export_for
from chatbinder.bundle.folder import FolderSink
from chatbinder.bundle.store import OutputError
from chatbinder.files import File, open_path
from chatbinder.jobs import Pending, Workers
from chatbinder.library import Library, Query, Summary
from chatbinder.library.adding import Addition
from chatbinder.library.library_file import LibraryFile
from chatbinder.locales import Labels, regional_clock
from chatbinder.model import Problem, Progress
from chatbinder.options import Choice, Options
from chatbinder.writers.registry import FORMATS
from chatbinder.writers.writer import Context

if TYPE_CHECKING:
    from chatbinder.library.search import Hit

PathLike = str | os.PathLike[str]
OnProgress = Callable[[int, int], object]

# Less than this is done before other processes could start: bytes of input, characters of chat text, and
# conversations in a slow format.
_INPUT_WORTH_PROCESSES, _TEXT_WORTH_PROCESSES, _SLOW_WORTH_PROCESSES = 2 << 20, 2 << 20, 8


class NothingToReadError(Exception):
    """The inputs hold no conversation with any messages."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__("\n".join(map(Labels().problem, problems)))
        self.problems = list(problems)


class Archive:
    """The conversations of some exports: files, archives or folders. Use it in a `with` block, or close it.

    With `library`, they are added to that file, and the archive is all that the file holds.
    Raises OSError for a path that does not exist or a library that cannot be used, and NothingToReadError.
    """

    def __init__(
        self,
        *inputs: PathLike,
        library: PathLike | None = None,
        jobs: int = 1,
        progress: OnProgress | None = None,
        on_wait: Callable[[], object] | None = None,
    ) -> None:
        path = None if library is None else Path(library)
        files = [file for given in inputs for file in _files_at(given, but=path)]
        self._file = LibraryFile(path, create=bool(files), on_wait=on_wait) if path else None
        self._library = self._file.library if self._file else Library()
        try:
            with self._alone():
                addition = Addition(self._library)
                if files or not path:
                    with _workers(jobs, sum(file.size for file in files) > _INPUT_WORTH_PROCESSES) as workers:
                        _run(addition.steps(files, workers), progress)
            if not self._library or (files and addition.is_fruitless):
                raise NothingToReadError(self._library.problems)
            # The keys of the conversations that the inputs added, and of those that they changed.
            self.new, self.changed = addition.new, addition.changed
        except BaseException:
            self.close()
            raise

    def _alone(self) -> AbstractContextManager[None]:
        return self._file.alone() if self._file else nullcontext()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._library.close()

    @property
    def problems(self) -> list[Problem]:
        """What was wrong with the input files."""
        return list(self._library.problems)

    def find(self, query: Query | None = None) -> list[Summary]:
        """The conversations that match, by default all of them, newest first."""
        return self._library.find(query)

    def search(self, text: str, query: Query | None = None) -> "list[Hit]":
        """The page's search among those that `query` admits: full matches, best first, then near ones."""
        with self._alone():
            if self._file and self._file.is_writable:
                _run(self._library.searcher.index(), None)
            return self._library.searcher.search(text, self.find(query))

    def export(
        self,
        to: str,
        out: PathLike,
        conversations: Iterable[Summary] | None = None,
        *,
        options: Options | None = None,
        fonts: Iterable[PathLike] = (),
        overwrite: bool = False,
        jobs: int = 1,
        progress: OnProgress | None = None,
    ) -> Report:
        """Writes some conversations, by default all, in the format `to` under the folder `out`.

        With "files" for a format, it writes their pictures, uploads and artifacts.
        Raises ValueError for an unknown format or option, and OSError when the folder cannot be written.
        """
        options = options or Options()
        clock = regional_clock(options.region or options.language, options.time_zone)
        context = Context(options, Labels(options.language), clock, time.time(), tuple(map(Path, fonts)))
        keys = [summary.key for summary in (self.find() if conversations is None else conversations)]
        choices = {key: mark.choice for key, mark in self._library.marks.items() if mark.choice != Choice()}
        job = export_for(to)(self._library, keys, to, context, FolderSink(Path(out), overwrite), choices)
        try:
            length = sum(self._library.summary(key).length for key in keys)
            is_slow = to in FORMATS and FORMATS[to].slow
            pays = length > _TEXT_WORTH_PROCESSES or (is_slow and len(keys) >= _SLOW_WORTH_PROCESSES)
            with _workers(jobs, pays) as workers, closing(job.steps(workers)) as steps:
                _run(steps, progress)
        except OutputError as error:
            raise error.__cause__ or error from None
        return job.report


def convert(*inputs: PathLike, to: str, out: PathLike, options: Options | None = None) -> Report:
    """Writes every conversation of the inputs in the format `to` under the folder `out`."""
    with Archive(*inputs) as archive:
        if not archive.find():
            raise NothingToReadError(archive.problems)
        return archive.export(to, out, options=options)


def _workers(jobs: int, pays: bool) -> AbstractContextManager[Workers | None]:
    if jobs < 2 or not pays:
        return nullcontext()
    from chatbinder.processes import Processes

    return Processes(jobs)


def _run(steps: Iterator[object], progress: OnProgress | None) -> None:
    for step in steps:
        if isinstance(step, Pending):
            # On Windows, Ctrl+C does not end a wait.
            with suppress(TimeoutError):
                step.exception(timeout=0.5)
        elif progress and isinstance(step, Progress):
            progress(step.done, step.total)


def _files_at(given: PathLike, but: Path | None) -> Iterator[File]:
    """Standard input, a file, or a folder's files with their paths from the folder's own name down."""
    if given == "-":
        yield File.of("-", sys.stdin.buffer.read())
        return
    path = Path(given)
    path = path.resolve() if path.is_dir() else path
    files = sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]
    # Closing any handle on the library would give up this process's lock on it.
    library = but.stat() if but and but.exists() else None
    for file in files:
        if library and os.path.samestat(file.stat(), library):
            continue
        name = os.fsencode(file.relative_to(path.parent).as_posix()).decode(errors="replace")
        yield File(name, file.stat().st_size, partial(open_path, file))
    if not files:
        yield File.of(path.name, b"")
