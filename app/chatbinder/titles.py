"""Titles for conversations that have none of their own."""

from collections.abc import Iterable
from typing import Protocol

from chatbinder.model import Attachment, Image, Part, Role, Text
from chatbinder.patterns import regex

_LONGEST = 60
_COMMAND = regex(r"/[a-z][\w:-]*+(?!\S)|! ?[a-z.]")
_HALF_A_PLACEHOLDER = regex(r"‹[A-Z]+(?:-\d*)?$")


class Said(Protocol):
    """A message, or a turn of a transcript."""

    role: Role
    parts: list[Part]


def short_title(prompt: str) -> str:
    """The first words of a prompt, on one line."""
    opening = " ".join(prompt.lstrip()[: _LONGEST * 20].split())
    if len(opening) <= _LONGEST:
        return opening
    # Chinese, Japanese and Thai have no space to stop at.
    space = opening.rfind(" ", _LONGEST // 2, _LONGEST + 1)
    return _HALF_A_PLACEHOLDER.sub("", opening[: space if space > 0 else _LONGEST]).rstrip(" ,;:.") + "…"


def title_from_prompt(messages: Iterable[Said]) -> str:
    """The first words that the person typed. Failing that, a command such as /clear, or a file's name."""
    command = file_name = ""
    for message in messages:
        for part in message.parts if message.role == "user" else ():
            if isinstance(part, Text) and part.text.strip():
                if not _COMMAND.match(part.text):
                    return short_title(part.text)
                command = command or part.text
            if isinstance(part, Image | Attachment):
                file_name = file_name or part.name
    return short_title(command or file_name)
