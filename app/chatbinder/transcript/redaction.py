"""Replacing personal details with consistent placeholders, once, before any writer sees the text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass, replace
from typing import Any

from msgspec import Struct, structs

from chatbinder.model import FileRef
from chatbinder.transcript.disguises import Undisguised, without_variants
from chatbinder.transcript.sensitive import Finding, built_in_findings
from chatbinder.transcript.turns import Transcript
from chatbinder.transcript.words import WordList

# These brackets mean nothing to Markdown, a file system or a spreadsheet, and every text font has them.
PLACEHOLDER = re.compile(r"‹[A-Z]+-\d+›")

# Writers drop such characters, which would join the halves of a value that they had split.
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\u2060\ufeff\ufffe\uffff]")
# Fields that steer the program and are never printed.
_STEERING = frozenset({"role", "code", "forks"})


class Redactor:
    """Gives one value the same placeholder wherever, and however spelled, it comes again."""

    def __init__(self, words: Iterable[str] = ()) -> None:
        self._words = WordList(words)
        self._placeholders: dict[tuple[str, str], str] = {}
        self._counts: Counter[str] = Counter()
        # Each placeholder and the text that it first replaced, for the preview.
        self.found: dict[str, str] = {}

    def text(self, text: str) -> str:
        text = _INVISIBLE.sub("", text)
        findings = self._findings(text)
        pieces = []
        at = 0
        for start, end, kind, identity in sorted(findings, key=lambda found: (found.start, -found.end)):
            if end > at:
                pieces += [text[at:start], self._placeholder(kind, identity, text[start:end])]
                at = end
        return "".join(pieces) + text[at:]

    def redacted(self, transcript: Transcript) -> Transcript:
        """A copy with every string redacted, so that a field added later is covered too."""
        copy: Transcript = self._walk(transcript)
        for turn, before in zip(copy.turns, transcript.turns, strict=True):
            turn.id = before.id
        return copy

    def _findings(self, text: str) -> Iterator[Finding]:
        plain = Undisguised(text)
        for start, end, kind, identity in (*built_in_findings(plain.text), *self._words.findings(plain.text)):
            yield Finding(plain.written_at(start), plain.written_at(end), kind, identity)
        if len(plain.text) != len(text):
            # What looked like an escape may be none: "C:\Users\nora".
            yield from self._words.findings(without_variants(text))

    def _walk(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.text(value) if value else value
        if isinstance(value, list):
            return [self._walk(item) for item in value]
        if isinstance(value, dict):
            return {self.text(key): self._walk(item) for key, item in value.items()}
        if type(value) is int and (text := self.text(str(value))) != str(value):
            return text if value > 10**9 else value
        if isinstance(value, Struct) and not isinstance(value, FileRef):
            return structs.replace(value, **self._walk_fields(structs.asdict(value)))
        if is_dataclass(value) and not isinstance(value, type):
            return replace(
                value, **self._walk_fields({f.name: getattr(value, f.name) for f in fields(value)})
            )
        return value

    def _walk_fields(self, held: dict[str, Any]) -> dict[str, Any]:
        return {
            n: self._walk(item) for n, item in held.items() if n not in _STEERING and type(item) is not int
        }

    def _placeholder(self, kind: str, identity: str, spelled: str) -> str:
        if (kind, identity) not in self._placeholders:
            self._counts[kind] += 1
            placeholder = self._placeholders[kind, identity] = f"‹{kind}-{self._counts[kind]}›"
            self.found[placeholder] = spelled
        return self._placeholders[kind, identity]
