"""The viewer page of a ChatGPT export, as the conversations.json that it embeds."""

from collections.abc import Generator
from contextlib import suppress
from functools import partial

from chatbinder.files import File
from chatbinder.intake.kinds import HEAD_BYTES
from chatbinder.intake.streams import CHUNK, as_utf8, flowing
from chatbinder.patterns import regex

_SIGN = regex(rb"<title>\s*ChatGPT Data Export|<script>\s*var jsonData\s*=")
_START = regex(rb"\bjsonData\s{0,9}=\s{0,9}(?=\[)")
# No line of JSON starts with a letter after a bracket, and none of its strings holds a bare "<".
_END = regex(rb"\];?(?:[ \t\r]{0,9}\n\s{0,99}[a-z/<]|\s{0,99}(?:var assetsJson|</script))")
_OVERLAP = 256
# Every string is escaped for HTML. The ampersand goes last, so that nothing is unescaped twice.
_ENTITIES = {b"&quot;": b'\\"', b"&lt;": b"<", b"&gt;": b">", b"&#x27;": b"'", b"&#39;": b"'", b"&amp;": b"&"}


def embedded_list(page: File) -> File | None:
    with suppress(OSError):
        if _SIGN.search(b"".join(as_utf8(iter([page.read(HEAD_BYTES)])))):
            return flowing(page.path, page.size, partial(_chunks, page))
    return None


def _chunks(page: File) -> Generator[bytes, None, None]:
    held, has_begun = b"", False
    with page.open() as stream:
        for chunk in as_utf8(iter(partial(stream.read, CHUNK), b"")):
            held += chunk
            if not has_begun:
                start = _START.search(held)
                held, has_begun = (held[start.end() :], True) if start else (held[-_OVERLAP:], False)
            if has_begun and (end := _END.search(held)):
                held = held[: end.start() + 1]
                break
            if has_begun and (cut := len(held) - _OVERLAP) > _OVERLAP:
                entity = held.find(b"&", cut - max(map(len, _ENTITIES)), cut)
                cut = cut if entity < 0 else entity
                yield _unescaped(held[:cut])
                held = held[cut:]
    if has_begun:
        yield _unescaped(held)


def _unescaped(data: bytes) -> bytes:
    for entity, character in _ENTITIES.items():
        data = data.replace(entity, character)
    return data
