"""Where a folded term may match: "lease" must not find every "please", but "vertrag" finds "Mietvertrag".

A term in Latin letters matches at the start of a word, and a long word anywhere. Other scripts, many of which
leave no space between words, match anywhere.
"""

import re
from collections.abc import Callable

from chatbinder.library.folding import fold
from chatbinder.patterns import regex

_LONG_WORD = regex(rb"[a-z]{7}")


def search_text(text: str) -> bytes:
    """Folded, with a capital where a word starts, so that a plain scan for bytes respects word starts."""
    return fold(text).title()


def _needles(term: bytes) -> tuple[bytes, ...]:
    """A search text matches if it holds any of these."""
    at_start = term.title()
    return (at_start, term[:1] + at_start[1:]) if _LONG_WORD.match(term) else (at_start,)


def matcher(term: bytes) -> Callable[[bytes], object]:
    """Tests a search text, in one scan for most."""
    at_start, *within = _needles(term)
    if within:
        tail = at_start[1:]
        return lambda text: tail in text and (at_start in text or within[0] in text)
    # A capital is rare, and a pattern runs from one to the next twice as fast as `in` does.
    return re.compile(re.escape(at_start)).search
