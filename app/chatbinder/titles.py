"""Titles for conversations that have none of their own."""

from collections.abc import Iterable

from chatbinder.model import Attachment, Image, Message, Text

_LONGEST = 60


def short_title(prompt: str) -> str:
    """The first words of a prompt, on one line."""
    opening = " ".join(prompt.lstrip()[: _LONGEST * 20].split())
    if len(opening) <= _LONGEST:
        return opening
    # Chinese, Japanese and Thai have no space to stop at.
    space = opening.rfind(" ", _LONGEST // 2, _LONGEST + 1)
    return opening[: space if space > 0 else _LONGEST].rstrip(" ,;:.") + "…"


def title_from_prompt(messages: Iterable[Message]) -> str:
    """The first words that the person typed or, if they typed none, the name of their first file."""
    file_name = ""
    for message in messages:
        for part in message.parts if message.role == "user" else ():
            if isinstance(part, Text) and part.text.strip():
                return short_title(part.text)
            if isinstance(part, Image | Attachment):
                file_name = file_name or part.name
    return short_title(file_name)
