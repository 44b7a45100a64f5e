"""Redaction's numbers for a sitting: the preview, the review, the clipboard and every download share them.

Values are numbered in the order in which any of these first met them, so it does not matter which button is
pressed, and a preview need not wait for a survey of the whole library.
"""

from collections.abc import Iterable
from dataclasses import replace

from chatbinder.model import Conversation
from chatbinder.options import Choice, Options
from chatbinder.transcript import Redactor, Value, placeholders, transcribe
from chatbinder.transcript.redaction import Scans
from chatbinder.transcript.turns import Transcript
from chatbinder.writers.registry import FORMATS
from worker.session import session


def as_exported(options: Options, format: str) -> Options:
    reasoning = FORMATS[format].reasoning if options.reasoning is None else options.reasoning
    return replace(options, reasoning=reasoning)


def scans_of(conversation: Conversation, options: Options) -> Scans:
    """Searching is most of redaction's work, and no option but the list of words changes what it finds."""
    return session.keep("scans", (conversation.platform, conversation.id, options.redact_words), dict)


class Numbering:
    def __init__(self) -> None:
        self._met: dict[str, Value] = {}

    def restart(self) -> None:
        self._met = {}

    def numbers(self, values: Iterable[Value], spare: Iterable[str]) -> dict[str, str]:
        """`placeholders` for all that was met before, and then for these."""
        for value in values:
            self._met.setdefault(value.key, value)
        return placeholders(self._met.values(), spare)

    def transcribe(
        self, conversation: Conversation, options: Options, choice: Choice, leaves: bool, named: bool = False
    ) -> tuple[Transcript, Redactor]:
        """For the screen or the clipboard, which have no side files."""
        numbers = self.numbers((), options.spare) if options.redact else None
        redactor = Redactor(options.redact_words, options.spare, numbers, scans_of(conversation, options))
        resolve = session.library.files.resolve
        transcript = transcribe(
            conversation, options, choice, redactor, resolve, side_files=False, leaves=leaves, named=named
        )
        self.numbers(redactor.values, ())
        return transcript, redactor


numbering = Numbering()
