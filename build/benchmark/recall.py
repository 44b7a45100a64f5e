"""How often a half-remembered passage finds its conversation among the first three results.

python -m benchmark.recall EXPORT...
"""

import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from random import Random

from chatbinder.files import File
from chatbinder.library import Library
from chatbinder.library.search import Searcher
from chatbinder.model import Text

_WORDS = 7
_PROSE = re.compile(r"[^\W\d_]+[,.;:!?]?")


def _typo(word: str, random: Random) -> str:
    at, letter = random.randrange(1, len(word) - 1), random.choice("aeiorstn")
    head, tail = word[:at], word[at:]
    slips = [
        head + tail[1] + tail[0] + tail[2:],
        head + tail[1:],
        head + letter + tail,
        head + letter + tail[1:],
    ]
    return random.choice([slip for slip in slips if slip != word])


def _wrong_word(word: str, random: Random) -> str:
    others = ["really", "important", "different", "people", "system", "simple", "giraffe", "number"]
    return random.choice([other for other in others if other != word])


def _other_ending(word: str, random: Random) -> str:
    stem = re.sub(r"(?<=...)(ing|ed|s|e)$", "", word)
    return random.choice([form for form in (stem + "s", stem + "ed", stem + "ing") if form != word])


CHANGES: dict[str, Callable[[str, Random], str]] = {
    "as written": lambda word, _: word,
    "typo": _typo,
    "wrong word": _wrong_word,
    "other ending": _other_ending,
}


def _passages(library: Library, count: int, random: Random) -> list[tuple[str, list[str]]]:
    """At most one from each conversation: words of an answer that no other conversation has in a row."""
    holders: dict[str, set[str]] = {}
    own: dict[str, list[list[str]]] = {}
    for key in sorted(library.summaries):
        for message in library.load(key).messages.values():
            for words in (part.text.split() for part in message.parts if isinstance(part, Text)):
                for row in (words[at : at + _WORDS] for at in range(len(words) - _WORDS + 1)):
                    if all(map(_PROSE.fullmatch, row)):
                        plain = [word.rstrip(",.;:!?").lower() for word in row]
                        holders.setdefault(" ".join(plain), set()).add(key)
                        if message.role == "assistant" and max(map(len, plain)) > 4:
                            own.setdefault(key, []).append(plain)
    unique = {key: [row for row in rows if len(holders[" ".join(row)]) == 1] for key, rows in own.items()}
    passages = [(key, random.choice(rows)) for key, rows in unique.items() if rows]
    return random.sample(passages, min(count, len(passages)))


def recall(exports: Iterable[Path], count: int = 100, seed: int = 1) -> dict[str, float]:
    """In 100, for each of `CHANGES`, which is made to one word of five letters or more."""
    random = Random(seed)
    paths = sorted(path for export in exports for path in (export, *export.rglob("*")) if path.is_file())
    with Library() as library:
        for path in paths:
            list(library.add([File.of(path.name, path.read_bytes())]))
        searcher = Searcher(library)
        list(searcher.index())
        passages = _passages(library, count, random)
        found = dict.fromkeys(CHANGES, 0)
        for key, words in passages:
            at = random.choice([at for at, word in enumerate(words) if len(word) > 4])
            for name, change in CHANGES.items():
                text = " ".join([*words[:at], change(words[at], random), *words[at + 1 :]])
                found[name] += key in [hit.summary.key for hit in searcher.search(text)[:3]]
    return {name: 100 * times / len(passages) for name, times in found.items()}


if __name__ == "__main__":
    print(recall(map(Path, sys.argv[1:])))
