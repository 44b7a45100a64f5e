"""What a transcript loses to be content alone."""

import re
from dataclasses import replace

from msgspec import structs

from chatbinder.markup.opening import title_from_answer
from chatbinder.markup.prose import finditer_prose
from chatbinder.model import Artifact, Gap, Message, Notice, Part, Text, ToolCall
from chatbinder.patterns import regex
from chatbinder.transcript.branches import is_unspoken
from chatbinder.transcript.turns import Turn, is_markdown

_HEADING = regex(r"^#{1,6} +\S.*", re.MULTILINE)
_NO_ANSWER = Gap(Notice("no_answer"))


def at_final_versions(groups: list[list[Message]]) -> list[list[Message]]:
    """The turns of one branch, with each artifact only where it last stands."""
    parts = (part for group in groups for message in group for part in message.parts)
    final = {part.key: part for part in parts if isinstance(part, Artifact) and part.key}

    def is_final(part: Part) -> bool:
        return not isinstance(part, Artifact) or final.get(part.key, part) is part

    return [
        [structs.replace(one, parts=list(filter(is_final, one.parts))) for one in group] for group in groups
    ]


def content_of(turns: list[Turn]) -> list[Turn]:
    """With no model, no word of the tools that were used, and no turn that had nothing else."""

    def is_content(part: Part) -> bool:
        return bool(part.input or part.output) if isinstance(part, ToolCall) else part != _NO_ANSWER

    return [
        replace(turn, parts=parts, model="", original=None)
        for turn in turns
        if not is_unspoken(turn) and (parts := list(filter(is_content, turn.parts)))
    ]


def title_from_heading(turns: list[Turn]) -> str:
    written = (part for turn in turns if turn.role == "assistant" for part in turn.parts)
    for part in written:
        if is_markdown(part):
            for heading in finditer_prose(_HEADING, part.text):
                return title_from_answer([Turn("", "assistant", [Text(heading[0])])])
    return ""
