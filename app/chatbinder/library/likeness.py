"""Telling by their words which messages of two copies are the same, where ids cannot tell."""

import re

from msgspec.structs import replace

from chatbinder.library.summary import words_of
from chatbinder.model import Conversation, Message, Text, Thinking, ToolCall
from chatbinder.patterns import regex
from chatbinder.transcript.branches import Branches, into_turns

_WORD = regex(r"[\u3040-\u9fff]|[^\W_]+")
# How our own files name a picture, an upload or another branch.
_PLACEHOLDER = regex(r"^\*\[.*\]\*$", re.M)
# A turn's "[1]" may be written as a link to its source.
_UNWRITTEN = regex(rf"{_PLACEHOLDER.pattern}|\[[\d, ]++\]", re.M)
# What else they put around a turn's words, in any language.
_TRIMMINGS = regex(
    r"""  \A>[ ]\*\*.*\*\* (?>\n>.*)*+                          # instructions
        | ^.{1,40}[:：]\n (?>\n(?:-[ ]\[?`|\d+\.[ ]).*)++       # a list of files or sources
        | ^.{1,40}[:：][ ]`.*`[ ]*$                             # a tool's name
        | ^(?:>[ ])?\*.*\*$ | ^```.*                            # a title, a placeholder or a fence
        | (?<!\\)\[ (?>\\.|[^\\\[\]\n])*+ \]\([^\s()]*+\)       # a cited link or a picture
        | \[[\d, ]++\]                                          # a citation's number
    """,
    re.M | re.X,
)
# Two exports spell citations and formatting differently, so an answer is known by most of its words.
_ALIKE = 0.7
# Without an id or a place to go by, the words of "Go on" are in too many other messages.
_LEAST_SHARE = 0.5
# An older release wrote a few turns differently.
_NEARLY_ALL = 0.85
# Different chats may open with the same greeting, but hardly with this many turns.
_TELLING_TURNS = 4


def words_in(message: Message) -> list[str]:
    """Libraries hold hashes of these, so they must stay the same in every release."""
    return _words(_text(message), _PLACEHOLDER)


def alike(one: Message, other: Message, least_share: float = 0) -> bool:
    """One may be a part of the other, as when it was saved half written. A changed word is a new prompt."""
    if one.role != other.role or one.parts == other.parts:
        return one.role == other.role
    fewer, more = sorted([set(words_in(one)), set(words_in(other))], key=len)
    needed = len(fewer) * (1 if one.role == "user" else _ALIKE)
    return len(fewer & more) >= max(needed, least_share * len(more))


def holds_in_order(words: list[str], some: list[str]) -> bool:
    unpassed = iter(words)
    return all(word in unpassed for word in some)


def paired(original: Conversation, copy: Conversation) -> dict[str, Message]:
    """By the id of a second-hand message, the turn that it shows, which is named for its last message."""
    branch = original.branch()
    shown = [_whole(turn) for turn in reversed(into_turns(branch))]
    others = [turn for run in Branches(original).others(branch) for turn in into_turns(run)]
    found: dict[str, Message] = {}
    for message in copy.messages.values():
        before = found.get(message.parent or "")
        twin = _take_other(others, message, before) or _take_shown(shown, message, before is not None)
        namesake = original.messages.get(message.id)
        if twin := twin or (namesake if namesake and alike(namesake, message, _LEAST_SHARE) else None):
            found[message.id] = twin
    return found


def is_copy(original: Conversation, copy: Conversation) -> bool:
    """Whether, word for word, one of them holds nearly all turns of the other."""
    same = sum(_is_written_from(turn, copy.messages[id_]) for id_, turn in paired(original, copy).items())
    fewer = min(len(copy.messages), len(into_turns(original.branch())))
    return same >= max(_NEARLY_ALL * fewer, min(_TELLING_TURNS, len(copy.messages) / 2))


def fingerprints(conversation: Conversation) -> set[int]:
    """One for each turn. Most are the same in a copy, so they tell which of many may be its original."""
    turns = map(_whole, into_turns(conversation.branch()))
    return {hash(tuple(_words(_text(turn), _TRIMMINGS))) for turn in turns}


def _text(message: Message) -> str:
    return "\n".join(part.text for part in message.parts if isinstance(part, Text))


def _words(text: str, skipped: re.Pattern[str]) -> list[str]:
    return _WORD.findall(skipped.sub("", text).casefold())


def _whole(turn: list[Message]) -> Message:
    return replace(turn[-1], parts=[part for message in turn for part in message.parts])


def _is_written_from(turn: Message, message: Message) -> bool:
    """Whether the message has all of the turn's text, and no word that the turn lacks."""
    if turn.role != message.role or not holds_in_order(words_in(message), _words(_text(turn), _UNWRITTEN)):
        return False
    held = [*words_of(turn), *(part.text for part in turn.parts if isinstance(part, Thinking))]
    held += [f"{part.input} {part.output}" for part in turn.parts if isinstance(part, ToolCall)]
    return set(_words(_text(message), _TRIMMINGS)) <= set(_WORD.findall("\n".join(held).casefold()))


def _take_other(turns: list[list[Message]], message: Message, before: Message | None) -> Message | None:
    """A turn of a branch that is not shown: one that follows `before`, or any if the message is so marked."""
    is_marked = _PLACEHOLDER.match(_text(message))
    for at, turn in enumerate(turns):
        follows = turn[0].parent == (before.id if before else message.parent)
        if (follows or is_marked) and _is_written_from(_whole(turn), message):
            return _whole(turns.pop(at))
    return None


def _take_shown(turns: list[Message], message: Message, follows_shared: bool) -> Message | None:
    """The next turn that is like the message. `turns` is last first, and those passed are gone for good."""
    for at in reversed(range(len(turns))):
        answers_same_prompt = follows_shared and message.role == "assistant" and at == len(turns) - 1
        found = turns[at]
        if alike(found, message, 0 if answers_same_prompt else _LEAST_SHARE) or (
            at == len(turns) - 1 and _is_written_from(found, message)
        ):
            del turns[at:]
            return found
    return None
