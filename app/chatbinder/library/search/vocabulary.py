"""The library's words, for finding those that a person may have meant."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache
from itertools import islice

from chatbinder.library.search.languages import SHORTEST_STEM, same_stem

_MOST_FORMS = 40
_MOST_GUESSES = 6
_MOST_COMPARED = 3000


def is_listed(word: str) -> bool:
    """Numbers and hashes are found as typed, but nobody half remembers them."""
    return 2 <= len(word) <= 40 and (word.isalpha() or not re.search(r"\d.*\d", word))


class Vocabulary:
    def __init__(self, words: Iterable[str]) -> None:
        self._words = sorted(words)
        self._lines = "\n".join(["", *self._words, ""]).encode()
        # Typing on asks about the same words again.
        self.endings, self.around = lru_cache(self._endings), lru_cache(self._around)

    def __contains__(self, word: str) -> bool:
        at = bisect_left(self._words, word)
        return self._words[at : at + 1] == [word]

    def _endings(self, word: str) -> list[str]:
        if len(word) < SHORTEST_STEM:
            return []
        # The longer the shared beginning, the likelier the word, so those are tried first.
        stems = range(len(word), max(SHORTEST_STEM, len(word) - 7) - 1, -1)
        others = dict.fromkeys(other for size in stems for other in self._starting(word[:size], 300))
        return list(
            islice((other for other in others if other != word and same_stem(word, other)), _MOST_FORMS)
        )

    def _around(self, word: str) -> list[str]:
        """Longer words that hold this one: those that end or begin with it first, then the shortest."""
        if len(word) < SHORTEST_STEM:
            return []
        lines, needle, found = self._lines, word.encode(), list[str]()
        at = lines.find(needle)
        while at >= 0 and len(found) < _MOST_COMPARED:
            end = lines.index(b"\n", at)
            found.append(lines[lines.rindex(b"\n", 0, at) + 1 : end].decode())
            at = lines.find(needle, end)
        found.sort(key=lambda other: (not (other.endswith(word) or other.startswith(word)), len(other)))
        return [other for other in found if other != word][:_MOST_FORMS]

    def corrections(self, word: str, unfinished: bool) -> list[str]:
        """Words one slip away or, failing that, words that begin so or that are much alike."""
        if len(word) < 3 or not is_listed(word):
            return []
        slips = _slips(word)
        found = [slip for slip in slips if slip in self]
        if word not in self and len(word) > 4:
            halves = ((word[:cut], word[cut:]) for cut in range(2, len(word)))
            spaced = [f"{a} {b}" for a, b in halves if a in self and (len(b) == 1 or b in self)]
            if not found and unfinished:
                found = [other for slip in slips if len(slip) > 4 for other in self._starting(slip, 1)]
            if not found and len(word) > 6:
                found = get_close_matches(word, self._starting(word[:3], 500), cutoff=0.8)
            found = found[: _MOST_GUESSES - 2] + spaced
        return list(dict.fromkeys(found))[:_MOST_GUESSES]

    def _starting(self, start: str, most: int) -> list[str]:
        first = bisect_left(self._words, start)
        return self._words[first : min(first + most, bisect_left(self._words, start + "\U0010ffff"))]


def _slips(word: str) -> list[str]:
    """With two letters swapped, or one left out, added or mistaken, likeliest first."""
    top = ord(max(word))
    # An alphabet lies within one block of 128 code points.
    letters = list(map(chr, range(97, 123) if top < 128 else range(top & ~127, (top | 127) + 1)))
    cuts = [(word[:at], word[at:]) for at in range(len(word), -1, -1)]
    slips = [a + b[1] + b[0] + b[2:] for a, b in cuts if len(b) > 1]
    slips += [a + letter + b for a, b in cuts for letter in letters]
    if len(word) > 3:
        slips += [a + b[1:] for a, b in cuts if b]
        slips += [a + letter + b[1:] for a, b in cuts if b for letter in letters]
    return [slip for slip in slips if slip != word]
