"""Driving the built site as a person does. Times are seconds."""

import re
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, Playwright

from toolchain import find_browser

_PATIENCE_MS = 3_600_000
_PAUSE_MS = 1500
# Time for the page to do what it does while idle, as it would while a person picks a file.
_IDLE_MS = 10_000


def pretend_cores(count: int) -> str:
    """A script that decides the size of the page's pool: with one core it has none."""
    return f"Object.defineProperty(navigator, 'hardwareConcurrency', {{value: {count}}})"


class Visit:
    def __init__(self, page: Page, address: str, profile: str) -> None:
        self.page, self._profile = page, profile
        self.fetched: set[str] = set()
        page.context.on("request", lambda request: self.fetched.add(request.url))
        page.set_default_timeout(_PATIENCE_MS)
        page.add_init_script(path=Path(__file__).with_name("stopwatch.js"))
        page.wait_for_timeout(_PAUSE_MS)
        page.goto(address)
        self.start_seconds: float = page.evaluate("stopwatch.ready") / 1000
        page.wait_for_timeout(_IDLE_MS)

    def bare(self, export: Path) -> float:
        picker = self.page.evaluate_handle("Object.assign(document.createElement('input'), {type: 'file'})")
        self.page.evaluate("picker => document.body.append(Object.assign(picker, {id: 'bare'}))", picker)
        self.page.set_input_files("#bare", export)
        return float(self.page.evaluate("picker => stopwatch.ask('bare', {file: picker.files[0]})", picker))

    def open(self, export: Path) -> tuple[float, float]:
        """To the first rows, and until every conversation can be searched."""
        self.page.evaluate("stopwatch.expectFiles()")
        self.page.set_input_files("#files", export)
        first, whole = self.page.evaluate("stopwatch.opened")
        return first / 1000, whole / 1000

    def export(self, format_name: str) -> tuple[float, int]:
        """From the click to the saved download, and the number of documents in it."""
        self.page.select_option("#format", format_name)
        began = time.perf_counter()
        with self.page.expect_download() as download:
            self.page.evaluate("document.querySelector('#export').click()")
        path = download.value.path()
        seconds = time.perf_counter() - began
        if not download.value.suggested_filename.endswith(".zip"):
            return seconds, 1
        with zipfile.ZipFile(path) as archive:
            return seconds, sum(name.endswith(f".{format_name}") for name in archive.namelist())

    def keystrokes(self, words: list[str]) -> list[float]:
        """Types each word letter by letter, and then pastes it whole, which has to search everything."""
        texts = [
            text for word in words for text in (*(word[: n + 1] for n in range(len(word))), "", word, "")
        ]
        times = []
        for text in texts:
            times.append(self.page.evaluate("text => stopwatch.type(text)", text))
            self.page.wait_for_timeout(150)
        return [ms / 1000 for ms in times]

    def previews(self, rows: int) -> list[float]:
        times = []
        for row in range(rows):
            self.page.wait_for_timeout(_PAUSE_MS / 3)
            times.append(self.page.evaluate("row => stopwatch.open(row)", row) / 1000)
        return times

    def peak_bytes(self) -> int:
        """The most that the tab's process, which holds all its workers, has had in memory. Linux only."""
        peaks = []
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                command = (process / "cmdline").read_text()
                if self._profile in command and "--type=renderer" in command:
                    peaks += re.findall(r"VmHWM:\s*(\d+)", (process / "status").read_text())
        return 1024 * max(map(int, peaks))

    def longest_task(self) -> float:
        """The browser reports tasks from 50 ms up, so 0 means none that long."""
        return float(self.page.evaluate("Math.max(0, ...stopwatch.longTasks)")) / 1000


@contextmanager
def visiting(playwright: Playwright, address: str, cores: int | None = None) -> Iterator[Visit]:
    """A first visit in a new profile on disk. A private window would hold at most 2 GB of Blobs."""
    with (
        TemporaryDirectory() as profile,
        playwright.chromium.launch_persistent_context(
            profile, executable_path=find_browser("chromium"), args=["--disable-gpu"], service_workers="block"
        ) as context,
    ):
        if cores:
            context.add_init_script(pretend_cores(cores))
        yield Visit(context.pages[0], address, profile)
