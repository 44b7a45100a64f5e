"""What is measured. Each case takes one sample of its figures, with the product and its peers in turn."""

import gzip
import shutil
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Playwright

import chatbinder
from benchmark import again, keeping, native, saved_page, searching
from benchmark.exports import MB, Generator, export_of
from benchmark.page import Visit, visiting
from chatbinder.memory import collect_rarely

Sample = dict[str, float]


@dataclass(frozen=True, slots=True)
class Bench:
    folder: Path
    playwright: Playwright
    address: str

    @property
    def out(self) -> Path:
        return self.folder / "out"

    def export(self, kind: str, amount: int) -> Path:
        return export_of(self.folder / "exports", kind, amount)

    def visit(self, site: str = "product", cores: int | None = None) -> AbstractContextManager[Visit]:
        return visiting(self.playwright, f"{self.address}{site}/", cores)


def _exported(visit: Visit, format_name: str, expected: int) -> float:
    seconds, documents = visit.export(format_name)
    if documents != expected:
        raise RuntimeError(f"the page wrote {documents} documents instead of {expected}")
    return seconds


def _documents(folder: Path) -> int:
    return len(list(folder.glob("*.md")))


def start(bench: Bench) -> Sample:
    with bench.visit("bare") as visit:
        bare = visit.start_seconds
    with bench.visit() as visit:
        visit.open(bench.export("conversations", 20))
        _exported(visit, "md", 20)
    names = (url.removeprefix(bench.address) for url in visit.fetched if url.startswith(bench.address))
    paths = [bench.folder / "sites" / (name + "index.html" * name.endswith("/")) for name in names]
    return {
        "bare PyScript worker, s": bare,
        "page, s": visit.start_seconds,
        "page / bare (at most 1.5)": visit.start_seconds / bare,
        "gzipped MB up to a Markdown export (at most 9)": sum(
            len(gzip.compress(path.read_bytes(), 6)) for path in paths
        )
        / MB,
    }


def open_200_mb(bench: Bench) -> Sample:
    export = bench.export("megabytes", 200)
    with bench.visit("probed") as visit:
        bare = visit.bare(export)
        first, whole = visit.open(export)
    return {
        "bare inflating and decoding, s": bare,
        "page, s": whole,
        "page / bare (at most 2.5)": whole / bare,
        "first rows, s (at most 1)": first,
    }


def markdown(bench: Bench) -> Sample:
    export = bench.export("megabytes", 50)
    peer = native.convoviz(native.install_convoviz(bench.folder / "convoviz"), export, bench.out).seconds
    alone = native.chatbinder(export, "md", bench.out, "--jobs", "1").seconds
    command = native.chatbinder(export, "md", bench.out).seconds
    with bench.visit() as visit:
        first, opened = visit.open(export)
        page = opened + _exported(visit, "md", _documents(bench.out))
    return {
        "convoviz, s": peer,
        "command, s": command,
        "command on one core, s": alone,
        "page, s": page,
        "of which opening, s": opened,
        "first rows, s (at most 1)": first,
        "convoviz / command (at least 5)": peer / command,
        "convoviz / command on one core": peer / alone,
        "convoviz / page (at least 2)": peer / page,
    }


def word(bench: Bench) -> Sample:
    export = bench.export("conversations", 200)
    native.chatbinder(export, "md", bench.out)
    peer = native.pandoc(bench.out)
    with bench.visit() as visit:
        page = visit.open(export)[1] + _exported(visit, "docx", 200)
    return {"pandoc, s": peer, "page, s": page, "pandoc / page (at least 12)": peer / page}


def pdf(bench: Bench) -> Sample:
    seconds = {}
    for cores in (1, 2):
        with bench.visit(cores=cores) as visit:
            # These load Typst and the fonts, and are the first of the four hundred.
            visit.open(bench.export("conversations", 40))
            _exported(visit, "pdf", 40)
            visit.open(bench.export("conversations", 400))
            seconds[cores], peak = _exported(visit, "pdf", 400), visit.peak_bytes()
    return {
        "one worker, s": seconds[1],
        "two workers, s": seconds[2],
        "one / two (at least 1.6)": seconds[1] / seconds[2],
        "the tab's memory with two, MB": peak / MB,
    }


def kept(bench: Bench) -> Sample:
    export = bench.export("conversations", keeping.CONVERSATIONS)
    with bench.visit() as visit:
        return keeping.next_visit(visit, export, Generator().prose.rare_word(900))


def second_run(bench: Bench) -> Sample:
    return again.second_run(bench.export("conversations", again.CONVERSATIONS), bench.out)


def giant(bench: Bench) -> Sample:
    export = bench.export("giant", 1000)
    command = native.chatbinder(export, "md", bench.out)
    with bench.visit() as visit:
        opened = visit.open(export)[1]
        exported = _exported(visit, "md", _documents(bench.out))
        visit.page.evaluate("stopwatch.ask('index')")
        keystrokes = visit.keystrokes(searching.typed_words())
        peak = visit.peak_bytes()
    return {
        "page opens it, s": opened,
        "keystroke to list, median ms": 1000 * median(keystrokes),
        "keystroke to list, slowest ms (at most 200)": 1000 * max(keystrokes),
        "page exports it, s": exported,
        "the tab's memory, MB (under 2,000)": peak / MB,
        "command, s": command.seconds,
        "command's memory, MB (under 500)": command.peak_bytes / MB,
    }


def _engine_seconds(warm_up: Path, export: Path, format_name: str, out: Path) -> float:
    collect_rarely()
    for one in (warm_up, export):
        shutil.rmtree(out, ignore_errors=True)
        began = time.process_time()
        chatbinder.convert(one, to=format_name, out=out)
    return time.process_time() - began


def scaling(bench: Bench) -> Sample:
    """Without the start, which would flatter the ratios, and with no memory left warm by a larger input."""
    sample = {}
    seconds = partial(_engine_seconds, bench.export("conversations", 20), out=bench.out)
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
        for format_name in ("md", "docx"):
            for kind, amount in (("conversations", 2000), ("messages", 20_000), ("kilobytes", 5000)):
                exports = [bench.export(kind, size) for size in (amount // 10, amount)]
                small, large = (fresh.submit(seconds, export, format_name).result() for export in exports)
                sample[f"{format_name}: {amount:,} {kind} / a tenth (at most 12)"] = large / small
    return sample


CASES: dict[str, Callable[[Bench], Sample]] = {
    "start": start,
    "open": open_200_mb,
    "markdown": markdown,
    "word": word,
    "pdf": pdf,
    "search": searching.keystrokes,
    "indexing": searching.export_while_indexing,
    "recall": searching.recalled,
    "kept": kept,
    "again": second_run,
    "giant": giant,
    "scaling": scaling,
    "saved": lambda bench: saved_page.against_a_tenth(bench.folder / "exports", bench.out),
}
