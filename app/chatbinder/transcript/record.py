"""What a transcript gains to be a record: its turns' numbers and marks, and their tally."""

from collections.abc import Iterator

from chatbinder.model import Artifact, Attachment, Conversation, Image, Message, Thinking, ToolCall
from chatbinder.options import Options
from chatbinder.transcript.branches import is_unspoken, same_turn
from chatbinder.transcript.turns import Stamp, Tally, Turn


def stamp_run(turns: list[Turn], groups: list[list[Message]], first: int, options: Options) -> None:
    """`groups` are all the turns of a branch, numbered from `first`, and `turns` those that are kept."""
    groups = [group for group in groups if not is_unspoken(group[0])]
    turns = [turn for turn in turns if not is_unspoken(turn)]
    numbered = {group[0].id: (number, group) for number, group in enumerate(groups, first)}
    expected, last = first, first + len(groups) - 1
    for turn in turns:
        number, group = numbered[turn.id]
        marks = (*(turn.stamp.marks if turn.stamp else ()), *_withheld(group, options))
        turn.stamp = Stamp(
            number, list(turn.ids), marks, (expected, number - 1) if number > expected else None
        )
        expected = number + 1
        if turn is turns[-1] and number < last:
            turn.stamp.after = (expected, last)


def _withheld(group: list[Message], options: Options) -> Iterator[str]:
    parts = [part for message in group for part in message.parts]
    if not options.reasoning and any(isinstance(part, Thinking) and part.text.strip() for part in parts):
        yield "reasoning"
    if not options.tool_details and any(
        isinstance(one, ToolCall) and (one.input or one.output) for one in parts
    ):
        yield "tool_details"
    if not options.files and any(isinstance(part, Image | Attachment) for part in parts):
        yield "files"
    keys = [part.key for part in parts if isinstance(part, Artifact) and part.key]
    if len(set(keys)) < len(keys):
        yield "drafts"


def mark_redacted(before: list[Turn], after: list[Turn]) -> None:
    """Comparing the two, since a chat may itself hold what looks like a placeholder."""
    for old, new in zip(before, after, strict=False):
        if new.stamp and (new.parts, new.sources, new.stamp) != (old.parts, old.sources, old.stamp):
            new.stamp.marks += ("redacted",)


def tally_of(conversation: Conversation, turns: list[Turn], options: Options) -> Tally:
    messages = conversation.messages
    in_all = sum(
        not (is_unspoken(one) or (one.parent and same_turn(messages[one.parent], one)))
        for one in messages.values()
    )
    gaps = [gap for turn in turns if turn.stamp for gap in (turn.stamp.before, turn.stamp.after) if gap]
    left_out = sum(last - first + 1 for first, last in gaps)
    times = [turn.time for turn in turns if turn.time]
    return Tally(
        len(turns),
        left_out,
        max(0, in_all - len(turns) - left_out),
        min(times, default=None),
        max(times, default=None),
        conversation.secondhand,
        bool(conversation.instructions) and not options.instructions,
    )
