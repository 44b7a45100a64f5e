"""A conversation from its tree, with what the export leaves unsaid taken from its messages."""

from collections.abc import Iterable

from chatbinder.model import Attachment, Conversation, Image, Message, Notice, Text
from chatbinder.readers.shared.tree import Tree

_LONGEST = 60


def assemble(
    platform: str,
    id_: str,
    title: str | None,
    tree: Tree,
    *,
    created: float | None = None,
    updated: float | None = None,
    url: str = "",
    project: str = "",
    starred: bool = False,
    instructions: str = "",
    notices: Iterable[Notice] = (),
) -> Conversation:
    """A `title` of None is taken from the first prompt. `updated` is never before the last message."""
    times = [message.time for message in tree.messages.values() if message.time is not None]
    conversation = Conversation(
        platform,
        id_,
        title or "",
        tree.messages,
        tree.current,
        created=created or min(times, default=None),
        updated=max([*times, updated] if updated else times, default=created),
        url=url,
        project=project,
        starred=starred,
        instructions=instructions.strip(),
        notices=list(dict.fromkeys([*tree.notices, *notices])),
    )
    if title is None:
        conversation.title = title_from_prompt(conversation.branch())
    return conversation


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
