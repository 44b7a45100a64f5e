"""From a conversation's tree to the transcript that writers are given."""

from collections.abc import Iterator
from dataclasses import replace

from chatbinder.files import FileIndex, Resolve
from chatbinder.model import Artifact, Conversation, Message, Notice
from chatbinder.options import Choice, Options
from chatbinder.transcript.branches import Branches, into_turns, positions, shown_branch
from chatbinder.transcript.colours import uncoloured, uncoloured_part
from chatbinder.transcript.drafts import without_left_out_lines
from chatbinder.transcript.heading import address_for, quotes_a_prompt, title_for
from chatbinder.transcript.omission import unticked
from chatbinder.transcript.parts import gather, losses
from chatbinder.transcript.redaction import Redactor
from chatbinder.transcript.turns import Transcript, Turn
from chatbinder.transcript.uploads import redacted_with_files

EMBEDDED_ONLY = FileIndex().resolve


def transcribe(
    conversation: Conversation,
    options: Options,
    choice: Choice | None = None,
    redactor: Redactor | None = None,
    resolve: Resolve = EMBEDDED_ONLY,
    *,
    side_files: bool = True,
    leaves: bool = True,
) -> Transcript:
    """All that may leave of a conversation.

    With `options.redact`, pass one redactor for many conversations to keep placeholders consistent.
    `side_files` says whether the format saves uploads beside the document. `leaves` is False where the
    result is only shown or counted, so that no picture need be opened.
    """
    choice = choice or Choice()
    shown = shown_branch(conversation, choice.leaf)
    turns = list(_turns(conversation, shown, options, choice, resolve, side_files))
    is_picked = bool(choice.omitted) or choice.only is not None
    is_partial = is_picked or options.answers_only or bool(shown and shown[-1].id != conversation.current)
    is_retitled = (is_partial or options.redact) and quotes_a_prompt(conversation)
    transcript = Transcript(
        platform=conversation.platform,
        id=conversation.id,
        title="" if is_retitled else conversation.title,
        turns=turns,
        url=conversation.url,
        created=conversation.created,
        updated=conversation.updated,
        instructions=conversation.instructions if options.instructions else "",
        project=conversation.project,
        notices=list(_notices(conversation, turns, is_partial, options.redact)),
    )
    if is_picked and shown:
        _date_by_turns(transcript, conversation, shown)
    if options.redact:
        redactor = redactor or Redactor(options.redact_words, options.spare)
        transcript = redacted_with_files(transcript, redactor, resolve, side_files, leaves)
    # What follows quotes or cuts the text, and so comes after redaction.
    turns = transcript.turns
    for turn in turns:
        turn.parts = list(map(uncoloured_part, turn.parts))
    title = title_for(conversation.title, turns) if is_retitled else transcript.title
    lost = losses([part for turn in turns for part in turn.parts])
    return replace(
        transcript,
        title=" ".join(uncoloured(title).split()),
        url=address_for(transcript.url, turns) if is_partial or options.redact else transcript.url,
        models=list(dict.fromkeys(turn.model for turn in turns if turn.model)),
        instructions=uncoloured(transcript.instructions),
        notices=list(dict.fromkeys([*transcript.notices, *lost])),
    )


def _notices(
    conversation: Conversation, turns: list[Turn], is_partial: bool, redact: bool
) -> Iterator[Notice]:
    """These belong to no one message, so a detail may quote any, or be cut in the middle of a value."""
    for notice in conversation.notices:
        is_safe = not (is_partial or (redact and notice.detail.endswith("…"))) or any(
            isinstance(part, Artifact) and part.title == notice.detail
            for turn in turns
            for part in turn.parts
        )
        yield notice if is_safe else Notice(notice.code)


def _date_by_turns(transcript: Transcript, conversation: Conversation, shown: list[Message]) -> None:
    ids = {id_ for turn in transcript.turns for id_ in turn.ids}
    if times := [time for id_ in ids if (time := conversation.messages[id_].time)]:
        transcript.created = transcript.created if shown[0].id in ids else min(times)
        transcript.updated = transcript.updated if shown[-1].id in ids else max(times)


def _turns(
    conversation: Conversation,
    shown: list[Message],
    options: Options,
    choice: Choice,
    resolve: Resolve,
    side_files: bool,
) -> Iterator[Turn]:
    left_out = unticked(conversation, choice.omitted, shown)
    stand_ins = without_left_out_lines(conversation, left_out) if left_out else {}

    def is_wanted(group: list[Message]) -> bool:
        if group[0].id in left_out or (options.answers_only and group[0].role == "user"):
            return False
        return choice.only is None or any(message.id in choice.only for message in group)

    def turns_of(run: list[Message]) -> list[Turn]:
        run = [stand_ins.get(message.id, message) for message in run] if stand_ins else run
        return [_turn(group, options, resolve, side_files) for group in into_turns(run) if is_wanted(group)]

    turns = turns_of(shown)
    if len(shown) == len(conversation.messages):
        yield from turns
        return
    branches = Branches(conversation)
    for turn in turns:
        turn.forks = [fork for id_ in turn.ids if (fork := branches.fork_at(conversation.messages[id_]))]
        yield turn
    if options.all_branches:
        position = positions(conversation)
        others = ((run, more) for run in branches.others(shown) if (more := turns_of(run)))
        for number, (run, more) in enumerate(others, 2):
            more[0].opens_branch = (number, position[run[0].id])
            yield from more


def _turn(messages: list[Message], options: Options, resolve: Resolve, side_files: bool) -> Turn:
    first = messages[0]
    parts, sources = gather(messages, options, resolve, side_files)
    ids = tuple(message.id for message in messages)
    turn = Turn(first.id, first.role, parts, sources=sources, original=first.original, ids=ids)
    if options.times:
        turn.time = first.time or next((message.time for message in messages if message.time), None)
    if first.role == "assistant":
        turn.model = messages[-1].model or next(
            (message.model for message in reversed(messages) if message.model), ""
        )
    return turn
