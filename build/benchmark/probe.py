"""Extra calls that the benchmark adds to its own copy of the page's worker, to measure inside it."""

import codecs
import json
import time
import zipfile
from typing import Any

import pyodide_js

from chatbinder.files import File
from worker.calls import Call, handler

_typst_seconds = [0.0]


@handler
async def bare(call: Call[None], file: File) -> float:
    """Seconds to inflate an export's JSON and decode it one conversation at a time, keeping nothing."""
    began = time.perf_counter()
    decode, to_text = json.JSONDecoder().raw_decode, codecs.getincrementaldecoder("utf-8")().decode
    with zipfile.ZipFile(file.open()) as archive, archive.open("conversations.json") as member:
        text, at = "", 1
        while chunk := member.read(4 << 20):
            text, at = text[at:] + to_text(chunk), int(not text)
            try:
                while True:
                    at = decode(text, text.index("{", at))[1]
            except ValueError:
                continue
    return time.perf_counter() - began


@handler
async def heap(call: Call[None]) -> int:
    """WebAssembly memory never shrinks, so its size is its peak."""
    return int(pyodide_js._module.HEAP8.length)


@handler
async def typst(call: Call[None]) -> float:
    """Seconds spent inside Typst since this was first called."""
    from chatbinder.writers.typeset import compiler

    run = compiler.run_typst

    def timed(*arguments: Any, **settings: Any) -> list[bytes]:
        began = time.perf_counter()
        try:
            return run(*arguments, **settings)
        finally:
            _typst_seconds[0] += time.perf_counter() - began

    if run.__name__ != timed.__name__:
        compiler.run_typst = timed
    return _typst_seconds[0]
