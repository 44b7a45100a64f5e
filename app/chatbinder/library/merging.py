"""Making one conversation of two copies, so that no message of either is lost or doubled."""

import hashlib
from collections import defaultdict
from collections.abc import Collection

import msgspec
from msgspec.structs import replace

from chatbinder.library.likeness import alike, holds_in_order, paired, words_in
from chatbinder.library.summary import files_in, words_of
from chatbinder.model import Conversation, Gap, Message, Notice
from chatbinder.readers.shared.ordering import QUIET_SECONDS, messages_by_time
from chatbinder.readers.shared.stretches import runs
from chatbinder.readers.shared.tree import chain, top_down
from chatbinder.titles import title_from_prompt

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
    turns = paired(after, before) if before.secondhand else {}
    found: dict[str, str] = {}
    for message in before.messages.values():
        twins = [after.messages.get(id_) for id_ in (_version_id(message), message.id)]
        twins += at_time[int(message.time)] if message.time else ()
        twin = turns.get(message.id) or next((each for each in twins if each and alike(each, message)), None)
        if twin:
            found[message.id] = opener[twin.id]
    return found


def prompt_marks(conversation: Conversation) -> dict[str, bytes]:
    """By message id, what identifies each prompt of a log whichever conversation it is grouped into."""
    return {
        message.id: _hash(f"{conversation.platform} {int(message.time)} {' '.join(words_in(message)[:20])}")
        for message in conversation.messages.values()
        if message.role == "user" and message.time
    }


def sittings(guesses: list[Conversation], named: Collection[bytes]) -> list[Conversation]:
    """Stretches of a log, less the exchanges whose prompts have these marks, cut anew at each pause."""
    ids = {next(iter(guess.messages), ""): guess.id for guess in reversed(guesses)}
    whole = _merged_logs(guesses)
    marks, kept = prompt_marks(whole), []
    for exchange in runs(whole.messages.values(), lambda _, message: message.role == "user"):
        kept += [] if marks.get(exchange[0].id) in named else exchange
    found = []
    for run in runs(kept, _is_pause):
        found.append(sitting := _relined(whole, run))
        times = [message.time for message in run if message.time]
        sitting.created, sitting.updated = min(times, default=None), max(times, default=None)
        sitting.id = ids.get(run[0].id) or f"at-{int(sitting.created or 0)}"
    return found


def _merged_logs(stretches: list[Conversation]) -> Conversation:
    """By halves: one at a time would go over the whole again for each."""
    if not (half := len(stretches) // 2):
        return stretches[0]
    return merged(_merged_logs(stretches[:half]), _merged_logs(stretches[half:]), is_log=True)


def _is_pause(before: Message, message: Message) -> bool:
    pause = message.time - before.time if message.time and before.time else 0
    return message.role == "user" and pause > QUIET_SECONDS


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


def _is_edited(lead: Message, other: Message) -> bool:
    """Whether the other has words that the lead lacks, and not just past the lead's end."""
    if lead.parts == other.parts:
        return False
    ours, theirs = words_in(lead), words_in(other)
    return theirs[: len(ours)] != ours and not holds_in_order(ours, theirs)


def _fuller(lead: Message, other: Message, other_is_new: bool) -> Message:
    """The copy that is not cut short, or has more files and fewer gaps. On a tie, the files opened last."""

    def fullness(message: Message) -> tuple[int, int, int]:
        gaps = sum(isinstance(part, Gap) for part in message.parts)
        return sum(file.size + 1 for file in files_in(message)), -gaps, len(message.parts)

    ours, theirs = fullness(lead), fullness(other)
    takes_other = theirs > ours or (theirs == ours and ours[0] and other_is_new)
    our_words, their_words = words_in(lead), words_in(other)
    is_cut = len(our_words) < len(their_words) and their_words[: len(our_words)] == our_words
    if (is_cut and theirs[0] >= ours[0]) or (takes_other and len(their_words) >= len(our_words)):
        return replace(other, id=lead.id, parent=lead.parent)
    return replace(lead)


def _version_id(message: Message) -> str:
    digest = hashlib.blake2s(msgspec.msgpack.encode(words_in(message)), digest_size=4)
    return f"{message.id}~{digest.hexdigest()}"


def _in_one_line(lead: Conversation, other: Conversation, other_is_new: bool) -> list[Message]:
    messages = dict(lead.messages)
    at_time = defaultdict(list)
    for message in messages.values():
        at_time[int(message.time or 0)].append(message)
    before: list[Message] = []
    for message in other.messages.values():
        twin = lead.messages.get(message.id)
        others = at_time[int(message.time)] if message.time else []
        if same := next((each for each in [twin, *others] if each and alike(each, message)), None):
            messages[same.id] = _fuller(same, message, other_is_new) if same is twin else messages[same.id]
        else:
            before.append(replace(message, id=_version_id(message)) if twin else message)
    return messages_by_time([*before, *messages.values()]) if before else list(messages.values())


def _in_one_tree(lead: Conversation, other: Conversation, other_is_new: bool) -> dict[str, Message]:
    messages = {id_: replace(message) for id_, message in lead.messages.items()}
    # Where each of the other copy's messages is in the result, and the nearest one above it that both hold.
    place: dict[str | None, str | None] = {None: None}
    shared_above: dict[str | None, str | None] = {None: None}
    twins = paired(lead, other) if other.secondhand else lead.messages
    for message in other.messages.values():
        twin = twins.get(message.id)
        if twin and (other.secondhand or (alike(twin, message) and not _is_edited(twin, message))):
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
