"""Replacing personal details with consistent placeholders, once, before any writer sees the text."""

from collections import Counter
from collections.abc import Iterable, Mapping

from chatbinder.markup.prose import spliced
from chatbinder.patterns import regex
from chatbinder.transcript.finders.finding import Finding
from chatbinder.transcript.finding import Finder, KnownKeys
from chatbinder.transcript.strings import Place, rewritten
from chatbinder.transcript.turns import Transcript
from chatbinder.transcript.values import Spared, Value, placeholder

PLACEHOLDER = regex(r"‹[A-Z]+-\d+›")
# What was found, by text and by the name of its field. It holds for one list of words.
Scans = dict[tuple[str, str], list[Finding]]


class Redactor:
    """Gives one value the same placeholder wherever, and however spelled, it comes again.

    `numbers` comes from `placeholders`. A value that it lacks is numbered after those that it has.
    Redactors that share `scans` search each text once between them.
    """

    def __init__(
        self,
        words: Iterable[str] = (),
        spared: Iterable[str] = (),
        numbers: Mapping[str, str] | None = None,
        scans: Scans | None = None,
    ) -> None:
        words = tuple(words)
        self._scans = scans
        self._finder = Finder(words)
        self._spared = Spared(spared, words)
        self._numbers = dict(numbers or {})
        self._counts: Counter[str] = Counter()
        self._keys = KnownKeys()
        for key in self._numbers:
            kind, _, identity = key.partition(":")
            self._counts[kind] += 1
            if kind == "KEY":
                self._keys.add(identity)
        self._values: dict[str, Value] = {}
        # Each placeholder and the text that it first replaced, for the preview.
        self.found: dict[str, str] = {}

    @property
    def values(self) -> list[Value]:
        """All that it has met, in that order, spared or not."""
        return list(self._values.values())

    def text(self, text: str) -> str:
        return self._replaced(text, self._noted(self._findings(text)), counts=True)

    def redacted(self, transcript: Transcript) -> Transcript:
        """A copy with every string redacted, so that a field added later is covered too."""
        findings = {} if self._scans is None else self._scans

        def scan(text: str, place: Place) -> str:
            if (text, place.name) not in findings:
                findings[text, place.name] = self._findings(text, place.name)
            self._noted(findings[text, place.name])
            return text

        # All is scanned first, since a secret may stand bare before the line that names it.
        rewritten(transcript, scan)
        return rewritten(
            transcript,
            lambda text, place: self._replaced(text, findings[text, place.name], not place.repeats),
        )

    def _findings(self, text: str, name: str = "") -> list[Finding]:
        """`name` is that of the field that holds the text, and may show that it is a secret."""
        lead = f'"{name}": "' if name else ""
        return [
            found._replace(start=max(found.start - len(lead), 0), end=found.end - len(lead))
            for found in self._finder.findings(f'{lead}{text}"' if lead else text)
            if found.end > len(lead)
        ]

    def _noted(self, findings: list[Finding]) -> list[Finding]:
        for found in findings:
            if found.kind == "KEY":
                self._keys.add(found.identity)
        return findings

    def _replaced(self, text: str, findings: list[Finding], counts: bool) -> str:
        edits = []
        covered = 0
        every = [*findings, *self._keys.findings(text)]
        for start, end, kind, identity in sorted(every, key=lambda found: (found.start, -found.end)):
            if end <= covered:
                continue
            covered = end
            met = Value(kind, identity, text[start:end], 0)
            value = self._values.setdefault(met.key, met)
            value.count += counts or not value.count
            if not (value in self._spared or met in self._spared):
                edits.append((start, end, self._placeholder(value)))
        return spliced(text, edits)

    def _placeholder(self, value: Value) -> str:
        if value.key not in self._numbers:
            self._counts[value.kind] += 1
            self._numbers[value.key] = placeholder(value.kind, self._counts[value.kind])
        self.found.setdefault(self._numbers[value.key], value.spelled)
        return self._numbers[value.key]
