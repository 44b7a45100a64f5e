"""Writing documents in several processes. The page has no processes, and never imports this."""

import multiprocessing
import signal
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from msgspec import structs

from chatbinder import limits
from chatbinder.locales import Labels, regional_clock
from chatbinder.memory import collect_rarely
from chatbinder.model import Attachment, FileRef, Image, Notice, Part
from chatbinder.options import Options
from chatbinder.transcript.turns import Transcript
from chatbinder.writers.registry import Format
from chatbinder.writers.writer import Context

T = TypeVar("T")
Written = tuple[list[bytes], list[Notice]]


def write_in_processes(
    tasks: Iterable[tuple[T, Transcript]], format_: Format, context: Context, jobs: int
) -> Iterator[tuple[T, Future[Written]]]:
    """Results in the order of the tasks, with few enough under way to keep memory flat."""
    work = partial(_write, format_, context.options, context.now, context.font_folders, context.system_fonts)
    # Forking would copy the library's memory and share its open files' positions.
    start = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(jobs, start, _prepare)
    pending: deque[tuple[T, Future[Written]]] = deque()
    try:
        for tag, transcript in tasks:
            turns = [
                replace(turn, parts=[_portable(part, context) for part in turn.parts])
                for turn in transcript.turns
            ]
            pending.append((tag, _submit(pool, work, replace(transcript, turns=turns))))
            if len(pending) > 3 * jobs:
                yield pending.popleft()
        yield from pending
    finally:
        pool.shutdown(cancel_futures=True)


def _prepare() -> None:
    # Ctrl+C is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_rarely()


def _submit(pool: ProcessPoolExecutor, work: "partial[Written]", transcript: Transcript) -> Future[Written]:
    try:
        return pool.submit(work, transcript)
    except RuntimeError as error:  # A process died, and the pool with it.
        failed: Future[Written] = Future()
        failed.set_exception(error)
        return failed


def _portable(part: Part, context: Context) -> Part:
    """A part that no longer reaches into an open archive."""
    if isinstance(part, Attachment):
        return structs.replace(part, file=None)
    if not (isinstance(part, Image) and part.file):
        return part
    try:
        data = context.resolve(part.file).read() if part.file.size <= limits.PICTURE_BYTES else b""
    except OSError:
        data = b""
    return structs.replace(part, file=FileRef.of(part.file.path, data))


def _write(
    format_: Format,
    options: Options,
    now: float,
    font_folders: tuple[Path, ...],
    system_fonts: bool,
    transcript: Transcript,
) -> Written:
    clock = regional_clock(options.region or options.language, options.time_zone)
    context = Context(options, Labels(options.language), clock, now, font_folders, system_fonts)
    writer = format_.open(context)
    steps = [*writer.add(transcript), *writer.finish()]
    return [step for step in steps if isinstance(step, bytes)], context.notices
