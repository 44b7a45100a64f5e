"""Answers the index's questions about conversations that are not in it yet, by reading through them."""

import re
from collections.abc import Sequence

from chatbinder.library.search.document import Columns, Document
from chatbinder.library.search.request import Term
from chatbinder.library.search.sets import Bits, bits_of

_MOST_PLACES = 200


class Scan:
    def __init__(self, documents: dict[int, Document]) -> None:
        self.rows = documents

    def holding(self, term: Term) -> Bits:
        needles = _needles(term)
        if len(needles) == 1:
            return bits_of(n for n, text in self._texts(term.columns) if needles[0] in text)
        any_of = re.compile(b"|".join(map(re.escape, needles))).search
        return bits_of(n for n, text in self._texts(term.columns) if any_of(text))

    def close_together(self, phrases: Sequence[str], distance: int, columns: Columns) -> Bits:
        needles = sorted((f" {phrase} ".encode() for phrase in phrases), key=len, reverse=True)
        texts = ((n, text) for n, text in self._texts(columns) if all(part in text for part in needles))
        return bits_of(n for n, text in texts if _close(text, needles, distance))

    def weights(self, terms: Sequence[Term]) -> dict[int, float]:
        """BM25 in outline, with a typical length of 8,000 bytes."""
        needles = [_needles(term)[0] for term in terms]
        weights = {}
        for n, (title, me, ai, _) in self.rows.items():
            counts = [8 * title.count(part) + 2 * me.count(part) + ai.count(part) for part in needles]
            weights[n] = sum(c / (c + 0.3 + (len(me) + len(ai)) / 9000) for c in counts) / len(counts)
        return weights

    def _texts(self, columns: Columns) -> list[tuple[int, bytes]]:
        return [(n, getattr(document, column)) for n, document in self.rows.items() for column in columns]


def _needles(term: Term) -> list[bytes]:
    return [f" {spelling}{'' if term.open else ' '}".encode() for spelling in term.spellings]


def _close(text: bytes, needles: list[bytes], distance: int) -> bool:
    """Whether at most `distance` words lie between the first of the phrases and the last."""
    reach, at = 20 * distance + sum(map(len, needles)), -1
    for _ in range(_MOST_PLACES):
        if (at := text.find(needles[0], at + 1)) < 0:
            break
        window = max(0, at - reach), at + reach
        places = []
        for needle in needles:
            sides = text.rfind(needle, window[0], at + len(needle)), text.find(needle, at, window[1])
            if found := [side for side in sides if side >= 0]:
                start = min(found, key=lambda side: abs(side - at))
                places.append((start, start + len(needle) - 1))
        if len(places) == len(needles) and text.count(b" ", min(places)[1], max(places)[0]) <= distance:
            return True
    return False
