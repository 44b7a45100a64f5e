"""Where a search's terms lie in the original text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from chatbinder.library.folding import fold, fold_character
from chatbinder.library.matching import pattern
from chatbinder.library.summary import words_of
from chatbinder.model import Conversation

Span = tuple[int, int]

_WINDOW = 2000
_BEFORE, _AFTER = 40, 140


@dataclass(frozen=True, slots=True)
class Snippet:
    """Words around a hit, with the hits in code points. The message may lie on a branch that is not shown."""

    text: str
    hits: list[Span]
    message_id: str


def hit_spans(text: str, terms: Sequence[bytes]) -> Iterator[Span]:
    """The stretches of `text`, in order and not overlapping, that fold to one of `Query.terms`."""
    if not terms:
        return
    hit = re.compile(b"|".join(map(pattern, terms)))
    reach = 2 * max(map(len, terms))
    done = 0
    # Mapping folded bytes back to characters is slow, so it is done just for windows that hold a hit.
    for first in range(0, len(text), _WINDOW):
        offset = max(0, first - reach)
        window = text[offset : first + _WINDOW + reach]
        if not hit.search(fold(window)):
            continue
        folded = list(map(fold_character, window))
        ends = list(accumulate(map(len, folded)))
        for match in hit.finditer(b"".join(folded)):
            start = offset + bisect_right(ends, match.start())
            if max(done, first) <= start < first + _WINDOW:
                done = offset + bisect_left(ends, match.end()) + 1
                yield start, done


def snippet_of(conversation: Conversation, terms: Sequence[bytes]) -> Snippet | None:
    """Around the earliest hit of the longest term that has one, preferring the branch the person saw."""
    messages = {message.id: message for message in conversation.branch()} | conversation.messages
    for term in terms:
        for message in messages.values():
            for words in words_of(message):
                if term in fold(words) and (hit := next(hit_spans(words, [term]), None)):
                    text = _around(words, *hit)
                    return Snippet(text, list(hit_spans(text, terms)), message.id)
    return None


def _around(text: str, start: int, end: int) -> str:
    before, after = text[max(0, start - _BEFORE) : start], text[end : end + _AFTER]
    if start > _BEFORE:
        before = "…" + before.split(" ", 1)[-1]
    if end + _AFTER < len(text):
        after = after.rsplit(" ", 1)[0] + "…"
    return " ".join(re.sub(r"\*\*|`+|(?m:^#+ )", "", before + text[start:end] + after).split())
