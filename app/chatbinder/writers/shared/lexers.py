"""Asking for the lexers that the page fetches on first use."""

from collections.abc import Iterable, Iterator

from chatbinder.markup.highlight import lacks_lexer
from chatbinder.model import Artifact, Text, Thinking, ToolCall
from chatbinder.patterns import regex
from chatbinder.transcript.turns import Turn
from chatbinder.writers.writer import Need

RARE_LEXERS = "lexers.zip"

_FENCE = regex(r"(?:```|~~~)[ \t{.]{0,8}([\w+#-]+)")


def lexers_for(turns: Iterable[Turn]) -> Need:
    """Found without parsing, so now and then they are asked for in vain."""
    return Need((RARE_LEXERS,) if any(map(lacks_lexer, set(_languages(turns)))) else ())


def _languages(turns: Iterable[Turn]) -> Iterator[str]:
    for turn in turns:
        for part in turn.parts:
            if isinstance(part, Artifact | ToolCall) and part.language:
                yield part.language
            elif isinstance(part, Text | Thinking | Artifact) and ("```" in part.text or "~~~" in part.text):
                yield from _FENCE.findall(part.text)
