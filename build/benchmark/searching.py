"""The cases that measure searching and reading."""

import time
from statistics import median
from typing import TYPE_CHECKING

from benchmark.exports import Generator
from benchmark.page import Visit
from benchmark.recall import recall
from toolchain import ROOT

if TYPE_CHECKING:
    from benchmark.cases import Bench, Sample

SAMPLES = ROOT.parent / "shared" / "samples"
_IS_NARROWED = "() => document.querySelector('#list').style.getPropertyValue('--count') < 10000"
# The page begins after an idle second.
_UNTIL_INDEXING_MS = 2000


def typed_words() -> list[str]:
    """Three words of falling frequency, one with a typo, and a common word before a rare one."""
    prose = Generator().prose
    words = [prose.rare_word(rank) for rank in (900, 4000, 7900)]
    slip = words[1][0] + words[1][2] + words[1][1] + words[1][3:]
    return [*words, slip, f"{prose.rare_word(40)} {words[0]}"]


def keystrokes(bench: "Bench") -> "Sample":
    word = Generator().prose.rare_word(6000)
    with bench.visit() as visit:
        visit.open(bench.export("conversations", 10_000))
        began = time.perf_counter()
        visit.page.fill("#search", word)
        visit.page.wait_for_function(_IS_NARROWED)
        rows = time.perf_counter() - began
        visit.page.wait_for_selector("#status:has-text(' of ')")
        first = time.perf_counter() - began
        visit.page.evaluate("stopwatch.type('')")
        visit.page.evaluate("stopwatch.ask('index')")
        typed = visit.keystrokes(typed_words())
        previews = visit.previews(8)
        longest = visit.longest_task()
    return {
        "first search, with no index yet, s": first,
        "its first rows, s": rows,
        "keystroke to list, median ms": 1000 * median(typed),
        "keystroke to list, slowest ms (at most 100)": 1000 * max(typed),
        "opening a conversation, median ms (at most 200)": 1000 * median(previews),
        "longest main-thread task, ms (at most 100)": 1000 * longest,
    }


def export_while_indexing(bench: "Bench") -> "Sample":
    """One conversation, since a long export would hide a wait."""
    with bench.visit() as visit:
        visit.open(bench.export("conversations", 10_000))
        visit.page.check("#list .row input >> nth=0")
        visit.export("md")
        during = _exports_after_a_pause(visit)
        began = time.perf_counter()
        visit.page.evaluate("stopwatch.ask('index')")
        left = time.perf_counter() - began
        after = _exports_after_a_pause(visit)
    return {
        "while indexing, ms": 1000 * during,
        "indexing that was left, s": left,
        "with the index finished, ms": 1000 * after,
        "while indexing / finished": during / after,
    }


def _exports_after_a_pause(visit: Visit) -> float:
    times = []
    for _ in range(5):
        visit.page.wait_for_timeout(_UNTIL_INDEXING_MS)
        times.append(visit.export("md")[0])
    return median(times)


def recalled(_: "Bench") -> "Sample":
    if not SAMPLES.is_dir():
        print(f"recall needs real exports in {SAMPLES}")
        return {}
    return {f"in the first three, {way} (at least 95)": share for way, share in recall([SAMPLES]).items()}
