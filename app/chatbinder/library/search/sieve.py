"""Rules conversations out by their stored bytes, which is many times quicker than working out their words."""

import re
from collections.abc import Sequence

from chatbinder.library.search.request import Term
from chatbinder.library.search.words import JOINING, LANGUAGE_MARK, TRAILING, spelled
from chatbinder.patterns import regex

_ASCII = bytes(range(128))
_LOWER = bytes(range(256)).lower()
_MARKS = b"*~`"
# In bytes, \w alone knows only ASCII.
_ANY_LETTER = r"(?:\w|[\xc0-\xff][\x80-\xbf]+)"
_JOINING = [re.compile(pattern.replace(r"\w", _ANY_LETTER).encode()).search for pattern in JOINING]
_TRAILS = regex(f"[{TRAILING}]").match


class Sieve:
    """Passes whatever may hold a term of every choice: each of its words, if only within a longer one.

    MessagePack holds text as plain UTF-8. This allows for all that `words` does to join or change letters.
    """

    def __init__(self, choices: Sequence[Sequence[Term]]) -> None:
        def words_of(choice: Sequence[Term]) -> list[list[str]]:
            return [one.replace(LANGUAGE_MARK, "").split() for term in choice for one in term.spellings]

        wanted = list(map(words_of, choices))
        self._letters = {letter for choice in wanted for words in choice for letter in "".join(words)}
        self._choices = [[list(map(str.encode, words)) for words in choice] for choice in wanted]
        # The characters met so far, those that stand for a wanted letter or none, and parts of syllables.
        self._met: set[str] = set()
        self._changes: dict[str, bytes] = {}
        self._trailing: set[str] = set()

    def passes(self, stored: bytes) -> bool:
        text = stored.translate(_LOWER, _MARKS)
        if self._is_in(text) or any(search(text) for search in _JOINING):
            return True
        others = set(text.translate(None, _ASCII).decode(errors="ignore"))
        for char in others - self._met:
            self._meet(char)
        changing = others.intersection(self._changes)
        for char in changing:
            text = text.replace(char.encode(), self._changes[char])
        return (bool(changing) and self._is_in(text)) or not others.isdisjoint(self._trailing)

    def _is_in(self, text: bytes) -> bool:
        return all(any(all(map(text.__contains__, words)) for words in choice) for choice in self._choices)

    def _meet(self, char: str) -> None:
        self._met.add(char)
        new = spelled(char)
        if _TRAILS(char):
            self._trailing.add(char)
        elif new.strip() != char and not (new and self._letters.isdisjoint(new)):
            self._changes[char] = new.encode()
