"""Making one conversation of two copies, so that no message of either is lost or doubled."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Collection

import msgspec
from msgspec.structs import replace

from chatbinder.library.summary import files_in, words_of
from chatbinder.model import Conversation, Gap, Message, Notice, Text
from chatbinder.readers.shared.ordering import messages_by_time
from chatbinder.readers.shared.tree import chain, top_down
from chatbinder.titles import title_from_prompt

_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_]+")
# How our own files name a picture or an upload.
_PLACEHOLDER = re.compile(r"^\*\[.*\]\*$", re.M)
# Two exports spell citations and formatting differently, so an answer is known by most of its words.
_ALIKE = 0.7
# Without an id or a place to go by, the words of "Go on" are in too many other messages.
_LEAST_SHARE = 0.5
_GUESSED = Notice("guessed_grouping")
_UNDRAWN = Gap(Notice("partial_page"))


def merged(held: Conversation, new: Conversation, is_log: bool) -> Conversation:
    """The newer copy gives the title and the branch shown. A log's copies are stretches of one line."""
    if held.kind and new.current in held.messages:
        return newer_state(held, new)
    other, lead = sorted([held, new], key=_freshness)
    if is_log and _is_line(held) and _is_line(new):
        result = _relined(lead, _in_one_line(lead, other, other is new))
    else:
        result = replace(lead, messages=_in_one_tree(lead, other, other is new))
        if other.secondhand:
            _join_stretches(result, lead, other)
        # A page that was saved after the export carries its branch on.
        for message in result.messages.values() if other.secondhand else ():
            result.current = message.id if message.parent == result.current else result.current
    if len(result.messages) > len(lead.messages):
        result.notices = list(dict.fromkeys([*lead.notices, *other.notices]))
    result.created = min(filter(None, [held.created, new.created]), default=None)
    result.url, result.project = lead.url or other.url, lead.project or other.project
    result.instructions = lead.instructions or other.instructions
    return result


def newer_state(held: Conversation, new: Conversation) -> Conversation:
    """Of a private part, whose states are not mixed. On a tie the new one may have found a project's name."""
    other, lead = (new, held) if (held.updated or 0) > (new.updated or 0) else (held, new)
    created = min(filter(None, [held.created, new.created]), default=None)
    return replace(lead, messages=other.messages | lead.messages, created=created)


def counterparts(before: Conversation, after: Conversation) -> dict[str, str]:
    """By a message's id before a merge, the id of the message that opens its turn afterwards."""
    opener: dict[str, str] = {}
    at_time = defaultdict(list)
    for message in after.messages.values():
        parent = after.messages.get(message.parent or "")
        opener[message.id] = opener[parent.id] if parent and parent.role == message.role else message.id
        at_time[int(message.time or 0)].append(message)
    turns = _by_turn(after) if before.secondhand else []
    found: dict[str, str] = {}
    for message in before.messages.values():
        twins = [after.messages.get(id_) for id_ in (_version_id(message), message.id)]
        twins += at_time[int(message.time)] if message.time else ()
        twin = _take_alike(turns, message, message.parent in found) or next(
            (each for each in twins if each and _alike(each, message)), None
        )
        if twin:
            found[message.id] = opener[twin.id]
    return found


def prompt_marks(conversation: Conversation) -> dict[str, bytes]:
    """By message id, what identifies each prompt of a log whichever conversation it is grouped into."""
    return {
        message.id: _hash(f"{conversation.platform} {int(message.time)} {' '.join(_words(message)[:20])}")
        for message in conversation.messages.values()
        if message.role == "user" and message.time
    }


def is_guessed(conversation: Conversation) -> bool:
    """Whether its messages were grouped by time, for lack of anything better."""
    return _GUESSED in conversation.notices


def without_exchanges(conversation: Conversation, marks: Collection[bytes]) -> Conversation:
    """Less the marked prompts and their answers."""
    own, kept, keeping = prompt_marks(conversation), [], True
    for message in conversation.messages.values():
        keeping = own.get(message.id) not in marks if message.role == "user" else keeping
        kept += [message] * keeping
    rest = _relined(conversation, kept)
    times = [message.time for message in kept if message.time]
    rest.created, rest.updated = min(times, default=None), max(times, default=None)
    return rest


def _hash(text: str) -> bytes:
    return hashlib.blake2s(text.encode(errors="replace"), digest_size=8).digest()


def _freshness(conversation: Conversation) -> tuple[bool, float, int, int, str, str]:
    """The last three only make the order of opening irrelevant."""
    messages = conversation.messages.values()
    length = sum(len(words) for message in messages for words in words_of(message))
    changed = conversation.updated or conversation.created or 0
    shown = conversation.current or ""
    return not conversation.secondhand, changed, len(messages), length, conversation.title, shown


def _is_line(conversation: Conversation) -> bool:
    return len(conversation.branch()) == len(conversation.messages)


def _relined(conversation: Conversation, messages: list[Message]) -> Conversation:
    tree = chain(map(replace, messages))
    title = title_from_prompt(messages) if conversation.derived_title else conversation.title
    return replace(conversation, messages=tree.messages, current=tree.current, title=title)


def _words(message: Message) -> list[str]:
    text = "\n".join(part.text for part in message.parts if isinstance(part, Text))
    return _WORD.findall(_PLACEHOLDER.sub("", text).casefold())


def _is_edited(lead: Message, other: Message) -> bool:
    """Whether the other has words that the lead lacks, and not just past the lead's end."""
    if lead.parts == other.parts:
        return False
    ours, theirs = _words(lead), _words(other)
    unpassed = iter(ours)
    return theirs[: len(ours)] != ours and not all(word in unpassed for word in theirs)


def _alike(one: Message, other: Message, least_share: float = 0) -> bool:
    """One may be a part of the other, as when it was saved half written. A changed word is a new prompt."""
    if one.role != other.role or one.parts == other.parts:
        return one.role == other.role
    fewer, more = sorted([set(_words(one)), set(_words(other))], key=len)
    needed = len(fewer) * (1 if one.role == "user" else _ALIKE)
    return len(fewer & more) >= max(needed, least_share * len(more))


def _fuller(lead: Message, other: Message, other_is_new: bool) -> Message:
    """The copy that is not cut short, or has more files and fewer gaps. On a tie, the files opened last."""

    def fullness(message: Message) -> tuple[int, int, int]:
        gaps = sum(isinstance(part, Gap) for part in message.parts)
        return sum(file.size + 1 for file in files_in(message)), -gaps, len(message.parts)

    ours, theirs = fullness(lead), fullness(other)
    takes_other = theirs > ours or (theirs == ours and ours[0] and other_is_new)
    our_words, their_words = _words(lead), _words(other)
    is_cut = len(our_words) < len(their_words) and their_words[: len(our_words)] == our_words
    if (is_cut and theirs[0] >= ours[0]) or (takes_other and len(their_words) >= len(our_words)):
        return replace(other, id=lead.id, parent=lead.parent)
    return replace(lead)


def _version_id(message: Message) -> str:
    return (
        f"{message.id}~{hashlib.blake2s(msgspec.msgpack.encode(_words(message)), digest_size=4).hexdigest()}"
    )


def _in_one_line(lead: Conversation, other: Conversation, other_is_new: bool) -> list[Message]:
    messages = dict(lead.messages)
    at_time = defaultdict(list)
    for message in messages.values():
        at_time[int(message.time or 0)].append(message)
    before: list[Message] = []
    for message in other.messages.values():
        twin = lead.messages.get(message.id)
        others = at_time[int(message.time)] if message.time else []
        if same := next((each for each in [twin, *others] if each and _alike(each, message)), None):
            messages[same.id] = _fuller(same, message, other_is_new) if same is twin else messages[same.id]
        else:
            before.append(replace(message, id=_version_id(message)) if twin else message)
    return messages_by_time([*before, *messages.values()]) if before else list(messages.values())


def _in_one_tree(lead: Conversation, other: Conversation, other_is_new: bool) -> dict[str, Message]:
    messages = {id_: replace(message) for id_, message in lead.messages.items()}
    # Where each of the other copy's messages is in the result, and the nearest one above it that both hold.
    place: dict[str | None, str | None] = {None: None}
    shared_above: dict[str | None, str | None] = {None: None}
    unmatched = _by_turn(lead) if other.secondhand else []
    for message in other.messages.values():
        twin = lead.messages.get(message.id)
        if other.secondhand:
            follows_shared = message.parent is not None and place[message.parent] in lead.messages
            twin = _take_alike(unmatched, message, follows_shared) or (
                twin if twin and _alike(twin, message, _LEAST_SHARE) else None
            )
        if twin and (other.secondhand or (_alike(twin, message) and not _is_edited(twin, message))):
            place[message.id] = shared_above[message.id] = twin.id
            if not other.secondhand:
                messages[twin.id] = _fuller(twin, message, other_is_new)
            if twin.parent == shared_above[message.parent]:
                # A later export may leave out steps, such as tool calls, that lay between two messages.
                messages[twin.id].parent = place[message.parent]
        else:
            id_ = place[message.id] = _version_id(message) if message.id in messages else message.id
            shared_above[message.id] = shared_above[message.parent]
            messages.setdefault(id_, replace(message, id=id_, parent=place[message.parent]))
    return {message.id: message for message in top_down(messages.values())[0]}


def _join_stretches(result: Conversation, lead: Conversation, other: Conversation) -> None:
    """A page that begins in the middle of a chat goes after the other copy, unless the two overlap."""
    messages = result.messages
    if len(messages) < len(lead.messages) + len(other.messages):
        for id_, message in lead.messages.items():
            if message.parent is None and messages[id_].parent:
                messages[id_].parts = [part for part in message.parts if part != _UNDRAWN] or message.parts
        return
    ours = [messages[message.id] for message in lead.branch()]
    theirs = [message for id_, message in messages.items() if id_ not in lead.messages]
    for first, later in [(ours, theirs), (theirs, ours)]:
        if _UNDRAWN in later[0].parts:
            later[0].parent, result.current = first[-1].id, later[-1].id
            result.messages = {message.id: message for message in top_down(messages.values())[0]}
            return


def _by_turn(conversation: Conversation) -> list[Message]:
    """As a page shows them, last first: each run of one speaker as one message, named for its last."""
    turns: list[Message] = []
    for message in conversation.branch():
        earlier = turns.pop() if turns and turns[-1].role == message.role else None
        turns.append(replace(message, parts=[*earlier.parts, *message.parts]) if earlier else message)
    return turns[::-1]


def _take_alike(turns: list[Message], message: Message, follows_shared: bool) -> Message | None:
    """The next turn that is like the message. Those before it are passed for good."""
    for at in reversed(range(len(turns))):
        answers_same_prompt = follows_shared and message.role == "assistant" and at == len(turns) - 1
        if _alike(found := turns[at], message, 0 if answers_same_prompt else _LEAST_SHARE):
            del turns[at:]
            return found
    return None
