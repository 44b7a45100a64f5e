"""Keeping what a left-out message wrote into a canvas or artifact out of its later versions."""

from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from msgspec.structs import replace

from chatbinder.model import Artifact, Citation, Conversation, Gap, Message, Notice, Part
from chatbinder.patterns import regex

_WORD = regex(r"\w+")
_HOLE = "[…]\n"


class _Draft(NamedTuple):
    # The title counts as a line.
    lines: frozenset[str] = frozenset()
    withheld: frozenset[str] = frozenset()


def without_left_out_lines(conversation: Conversation, left_out: set[str]) -> dict[str, Message]:
    """By id, what stands in for each message whose documents hold lines that come from one left out."""
    drafts_after: dict[str | None, dict[str, _Draft]] = {None: {}}
    changed = {}
    for message in conversation.messages.values():
        drafts = drafts_after[message.parent]
        for part in message.parts:
            if isinstance(part, Artifact) and part.key:
                draft = _next_draft(drafts.get(part.key, _Draft()), part, message.id in left_out)
                drafts = drafts | {part.key: draft}
        drafts_after[message.id] = drafts
        if (
            drafts
            and (parts := [new for part in message.parts for new in _shown(part, drafts)]) != message.parts
        ):
            changed[message.id] = replace(message, parts=parts)
    return changed


def _next_draft(before: _Draft, version: Artifact, is_left_out: bool) -> _Draft:
    lines = frozenset(
        line.strip() for line in (version.title, *version.text.splitlines()) if _WORD.search(line)
    )
    new = lines - before.lines
    if not is_left_out:
        # An edit within a line leaves one of its ends, or else most of its words.
        edited = [_WORD.findall(line) for line in before.withheld - lines]
        firsts, lasts = {words[0] for words in edited}, {words[-1] for words in edited}
        known = {word for words in edited for word in words}
        new = frozenset(
            line
            for line in new
            if (words := _WORD.findall(line))[0] in firsts
            or words[-1] in lasts
            or 2 * sum(word in known for word in words) > len(words)
        )
    return _Draft(lines, before.withheld | new)


def _shown(part: Part, drafts: dict[str, _Draft]) -> list[Part]:
    if isinstance(part, Gap) and any(part.notice.detail in draft.withheld for draft in drafts.values()):
        return [Gap(Notice(part.notice.code))]
    if not (isinstance(part, Artifact) and part.key):
        return [part]
    withheld = drafts[part.key].withheld
    lines = part.text.splitlines(keepends=True)
    if withheld.isdisjoint(map(str.strip, [part.title, *lines])):
        return [part]
    kept, in_hole = [], False
    for line in lines:
        if line.strip() in withheld:
            kept.append("" if in_hole else _HOLE)
            in_hole = True
        else:
            in_hole = in_hole and line.isspace()
            kept.append("" if in_hole else line)
    starts, new_starts = ([0, *accumulate(map(len, each))] for each in (lines[:-1], kept[:-1]))
    citations = tuple(
        Citation(cited.at - starts[row] + new_starts[row], cited.source)
        for cited in part.citations
        if lines and kept[row := bisect_right(starts, cited.at) - 1] == lines[row]
    )
    title = "" if part.title.strip() in withheld else part.title
    shown = replace(part, title=title, text="".join(kept), citations=citations)
    return [shown, Gap(Notice("withheld_lines", title))]
