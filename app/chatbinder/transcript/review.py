"""What redaction would do to an export, for the person to look over before it leaves."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from msgspec import structs

from chatbinder.files import Resolve
from chatbinder.model import Conversation
from chatbinder.options import Choice, Options
from chatbinder.transcript.finding import Finder
from chatbinder.transcript.redaction import Redactor, Scans
from chatbinder.transcript.transcribe import EMBEDDED_ONLY, transcribe
from chatbinder.transcript.values import Value
from chatbinder.transcript.words import listed


def survey(
    conversation: Conversation,
    options: Options,
    choice: Choice | None = None,
    resolve: Resolve = EMBEDDED_ONLY,
    *,
    side_files: bool = True,
    scans: Scans | None = None,
) -> list[Value]:
    """What an export with these options would replace or spare."""
    redactor = Redactor(options.redact_words, options.spare, scans=scans)
    transcribe(conversation, options, choice, redactor, resolve, side_files=side_files, leaves=False)
    return redactor.values


def unfound(entries: Iterable[str], values: list[Value]) -> list[str]:
    """The listed words that none of `values` is. Their owner may have misspelled or joined them."""
    met = {value.identity for value in values if value.kind == "WORD"}
    return [
        word
        for word in listed(entries)
        if met.isdisjoint(found.identity for found in Finder([word]).findings(word))
    ]


def remaining(
    words: Sequence[str],
    conversation: Conversation,
    options: Options,
    choice: Choice | None = None,
    resolve: Resolve = EMBEDDED_ONLY,
    *,
    side_files: bool = True,
) -> list[Value]:
    """Those of `words`, such as the parts of a listed name, that would still leave, spelled as given."""
    finder = Finder(options.redact_words)
    unlisted = [word for word in words if not any(finder.findings(word))]
    spelled = {found.identity: word for word in unlisted for found in Finder([word]).findings(word)}
    if not spelled:
        return []
    # A word within a longer value is not counted, since that value covers it.
    listing = replace(options, redact_words=(*options.redact_words, *unlisted))
    return [
        structs.replace(value, spelled=spelled[value.identity])
        for value in survey(conversation, listing, choice, resolve, side_files=side_files)
        if value.kind == "WORD" and value.identity in spelled
    ]
