"""Where the values are in a text as it was written, whatever hides or splits them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from chatbinder.patterns import regex
from chatbinder.transcript.colours import TERMINAL_CODE
from chatbinder.transcript.disguises import Respelled, without_variants
from chatbinder.transcript.finders.finding import Finding
from chatbinder.transcript.sensitive import built_in_findings
from chatbinder.transcript.words import WordList

# Writers drop these, which would join the halves of a value that they had split.
_UNSEEN = regex(rf"{TERMINAL_CODE.pattern}|[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\u2060\ufeff\ufffe\uffff]")
_LONG_RUN = regex(r"[A-Za-z0-9]{4,}")


class Finder:
    def __init__(self, words: Iterable[str]) -> None:
        self._words = WordList(words)

    def findings(self, text: str) -> Iterator[Finding]:
        if not _UNSEEN.search(text):
            yield from self._in_seen(text)
            return
        # What is unseen may lie inside a value, or be all that parts it from its neighbour.
        joined = Respelled(text, _UNSEEN, lambda _: "")
        for start, end, kind, identity in self._in_seen(joined.text):
            yield Finding(joined.written_at(start), joined.written_at(end - 1) + 1, kind, identity)
        yield from self._in_seen(_UNSEEN.sub(lambda unseen: " " * len(unseen[0]), text))

    def _in_seen(self, text: str) -> Iterator[Finding]:
        plain = Respelled(text)
        seen = without_variants(plain.text)
        for start, end, kind, identity in (*built_in_findings(seen), *self._words.findings(seen)):
            yield Finding(plain.written_at(start), plain.written_at(end), kind, identity)
        if len(seen) != len(text):
            # What looked like an escape may be none: "C:\Users\nora".
            yield from self._words.findings(without_variants(text))


class KnownKeys:
    """Secrets that their name gave away in one place, to be found wherever they stand without it."""

    def __init__(self) -> None:
        # Looking up a text's runs takes no longer for a thousand secrets than for one.
        self._by_longest_run: defaultdict[str, set[str]] = defaultdict(set)

    def add(self, secret: str) -> None:
        # A password such as "postgres" is also an ordinary word.
        is_distinct = len(secret) >= 8 and not secret.isdigit() and any(map(str.isdigit, secret))
        if is_distinct and (runs := _LONG_RUN.findall(secret)):
            self._by_longest_run[max(runs, key=len)].add(secret)

    def findings(self, text: str) -> Iterator[Finding]:
        if not self._by_longest_run or self._by_longest_run.keys().isdisjoint(_LONG_RUN.findall(text)):
            return
        for run in _LONG_RUN.finditer(text):
            for secret in self._by_longest_run.get(run[0], ()):
                start = run.start() - secret.index(run[0])
                if start >= 0 and text.startswith(secret, start):
                    yield Finding(start, start + len(secret), "KEY", secret)
