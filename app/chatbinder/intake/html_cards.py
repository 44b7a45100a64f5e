"""The cards of a Google Takeout activity page. Each is a value {"header": plain text, "card": HTML}."""

import html
import re
from collections.abc import Iterator

from chatbinder import limits
from chatbinder.files import File
from chatbinder.intake.streams import Status, Value, as_utf8, chunks_of, decoded
from chatbinder.patterns import regex

_CARD = regex(rb"<div\s+class\s*=\s*[\"']?outer-cell\b", re.I)
_HEADER = regex(r"mdl-typography--title[^<>]{0,200}>([^<]{0,200})", re.I)
_CARD_END = regex(rb"mdl-typography--caption[^<>]{0,200}>.{0,20000}?</div", re.I | re.S)
_PAGE_END = regex(rb"</(?:body|html)", re.I)
_OVERLAP = 256
# Takeout puts about 140 KB of styles before the first card.
_BYTES_BEFORE_CARDS = 2 * limits.MIB


def html_cards(file: File, status: Status) -> Iterator[Value]:
    buffer = bytearray()
    # Whether the buffer begins with a card, and whether any has been seen.
    in_card = any_card = False
    for chunk in as_utf8(chunks_of(file, status)):
        searched = max(int(in_card), len(buffer) - _OVERLAP)
        buffer += chunk
        start = 0
        for end in [card.start() for card in _CARD.finditer(buffer, searched)]:
            if in_card:
                yield _value(buffer[start:end], status)
            start, in_card, any_card = end, True, True
        del buffer[:start]
        if not any_card and len(buffer) > _BYTES_BEFORE_CARDS:
            return
        if len(buffer) > limits.CONVERSATION_BYTES:
            status.faults["too_large"] += in_card
            del buffer[:-_OVERLAP]
            in_card = False
    if in_card:
        whole = _PAGE_END.search(buffer) is not None
        if whole or _CARD_END.search(buffer):
            yield _value(buffer, status)
        if not whole:
            status.faults["truncated"] += 1


def _value(data: bytearray, status: Status) -> Value:
    card, bad_bytes = decoded(data)
    status.faults["bad_encoding"] += bad_bytes
    header = _HEADER.search(card)
    return {"header": html.unescape(header[1]).strip() if header else "", "card": card}, None
