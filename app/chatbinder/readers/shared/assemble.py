"""A conversation from its tree, with what the export leaves unsaid taken from its messages."""

from collections.abc import Iterable

from chatbinder.model import Conversation, Notice
from chatbinder.readers.shared.tool_calls import Calls
from chatbinder.readers.shared.tool_talk import with_tool_talk
from chatbinder.readers.shared.tree import Tree
from chatbinder.titles import title_from_prompt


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
    calls: Calls | None = None,
) -> Conversation:
    """A `title` of None is taken from the first prompt. `updated` is never before the last message."""
    tree = with_tool_talk(tree, calls)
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
    opening = title_from_prompt(conversation.branch())
    # Some platforms, and our own files, give the opening words as the title.
    if title is None or (title and title == opening):
        conversation.title, conversation.derived_title = opening, True
    return conversation
