"""A second export of an unchanged library into the same folder, against the first."""

import shutil
import time
from pathlib import Path

from chatbinder.bundle import Export, Report
from chatbinder.bundle.folder import FolderSink
from chatbinder.files import File
from chatbinder.library import Library
from chatbinder.locales import Labels, regional_clock
from chatbinder.memory import collect_rarely
from chatbinder.options import Options
from chatbinder.writers.writer import Context

CONVERSATIONS = 10_000


def _run(library: Library, options: Options, out: Path) -> tuple[float, Report]:
    began = time.perf_counter()
    context = Context(options, Labels(), regional_clock("en"), time.time())
    job = Export(library, [summary.key for summary in library.find()], "md", context, FolderSink(out))
    for _ in job.steps():
        pass
    return time.perf_counter() - began, job.report


def second_run(export: Path, out: Path) -> dict[str, float]:
    collect_rarely()
    sample = {}
    with Library() as library:
        for _ in library.add([File.of(export.name, export.read_bytes())]):
            pass
        for name, options in (
            ("Markdown", Options()),
            ("notes", Options(notes=True, name_pattern="{title}")),
        ):
            shutil.rmtree(out, ignore_errors=True)
            (first, written), (second, kept) = _run(library, options, out), _run(library, options, out)
            if kept.changes != {"unchanged": written.converted}:
                raise RuntimeError(f"the second run found {dict(kept.changes)}")
            sample[f"{name}: first run, s"], sample[f"{name}: second run, s"] = first, second
            sample[f"{name}: second / first (at most 0.2)"] = second / first
    return sample
