"""A call that the benchmark adds to its own copy of the page's worker, to measure inside it."""

import codecs
import json
import time
import zipfile

from chatbinder.files import File
from worker.calls import Call, handler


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
