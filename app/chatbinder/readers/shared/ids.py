"""Message ids that stay the same from one export to the next, so that copies merge by message."""

import hashlib
from collections import Counter


def id_from(time: float | None, words: str) -> str:
    """For a log with no ids, whose start can be cut off. Its forms differ in blanks and in split seconds."""
    digest = hashlib.blake2s("".join(words.split()).encode(errors="replace"), digest_size=6).hexdigest()
    return f"{int(time or 0)}-{digest}"


class UniqueIds:
    """An absent id becomes the message's place, and a repeated one gains the number of its repetition."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def __call__(self, id_: str, position: int) -> str:
        id_ = id_ or f"#{position}"
        while self._uses[id_]:
            self._uses[id_] += 1
            id_ += f"#{self._uses[id_]}"
        self._uses[id_] = 1
        return id_
