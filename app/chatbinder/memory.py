"""Tuning the garbage collector. Programs that own their process call this; the Python API never does."""

import gc
import sys
from functools import cache


def collect_rarely() -> None:
    """Our trees hold no cycles, and at the default pace the collector walks a large one again and again."""
    gc.freeze()
    gc.set_threshold(100_000, 20, 100)
    _reuse_large_blocks()


@cache
def _reuse_large_blocks() -> None:
    """Once it has freed a block this large, glibc reuses smaller ones instead of mapping each (mallopt(3)).

    Further ones, in a forked worker too, would come from the heap, where a used block has to be zeroed.
    """
    if sys.platform == "linux":
        bytes(30 << 20)
