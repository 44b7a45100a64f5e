"""What redaction found, as plain data: added up over conversations, spared, and numbered."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct, structs

from chatbinder.transcript.finding import Finder


class Value(Struct):
    """One personal detail or secret, in however many spellings."""

    kind: str
    identity: str
    # As it was first met.
    spelled: str
    count: int

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.identity}"


class Spared:
    """The values that must stay, each given in any one of its spellings."""

    def __init__(self, spellings: Iterable[str], words: Iterable[str] = ()) -> None:
        self._spellings = {spelling.strip() for spelling in spellings}
        finder = Finder([*words, *self._spellings] if self._spellings else ())
        # To spare an address is not to spare the name in it.
        self._identities = {
            (found.kind, found.identity)
            for spelling in self._spellings
            for found in finder.findings(spelling)
            if not any(map(str.isalnum, spelling[: found.start] + spelling[found.end :]))
        }

    def __contains__(self, value: Value) -> bool:
        # Some values are known only by the words before them, which a spelling lacks.
        spelled = value.identity in self._spellings or value.spelled in self._spellings
        return spelled or (value.kind, value.identity) in self._identities


def combined(surveys: Iterable[list[Value]]) -> list[Value]:
    """The values of several conversations, in order of first meeting, with their counts added."""
    totals: dict[str, Value] = {}
    for values in surveys:
        for value in values:
            totals.setdefault(value.key, structs.replace(value, count=0)).count += value.count
    return list(totals.values())


def placeholder(kind: str, number: int) -> str:
    # These brackets mean nothing to Markdown, a file system or a spreadsheet, and every text font has them.
    return f"‹{kind}-{number}›"


def placeholders(values: Iterable[Value], spared: Iterable[str] = ()) -> dict[str, str]:
    """By `Value.key`, the placeholder of each value that is not spared: a `Redactor`'s `numbers`."""
    staying = Spared(spared)
    counts: Counter[str] = Counter()
    numbers = {}
    for value in values:
        if value not in staying:
            counts[value.kind] += 1
            numbers[value.key] = placeholder(value.kind, counts[value.kind])
    return numbers
