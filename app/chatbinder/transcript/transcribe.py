"""From a conversation's tree to the transcript that writers are given."""

from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from operator import attrgetter

from chatbinder.files import FileIndex, Resolve
from chatbinder.locales import Labels
from chatbinder.model import Artifact, Conversation, Message, Notice, Text
from chatbinder.options import Choice, Options
from chatbinder.transcript import content, record
from chatbinder.transcript.branches import Branches, into_turns, is_unspoken, positions, shown_branch
from chatbinder.transcript.colours import uncoloured, uncoloured_part
from chatbinder.transcript.drafts import without_left_out_lines
from chatbinder.transcript.heading import address_for, files_for, quotes_a_prompt, title_for
from chatbinder.transcript.omission import unticked
from chatbinder.transcript.paragraphs import names_by_line, paragraphs_of, without_paragraphs
from chatbinder.transcript.parts import gather, losses
from chatbinder.transcript.redaction import Redactor
from chatbinder.transcript.turns import Given, SourceFile, Stamp, Transcript, Turn, Unspoken
from chatbinder.transcript.uploads import redacted_with_files

EMBEDDED_ONLY = FileIndex().resolve
_ID = attrgetter("id")
_GIVEN = attrgetter(*(field.name for field in fields(Given)))


def transcribe(
    conversation: Conversation,
    options: Options,
    choice: Choice | None = None,
    redactor: Redactor | None = None,
    resolve: Resolve = EMBEDDED_ONLY,
    *,
    side_files: bool = True,
    leaves: bool = True,
    named: bool = False,
    source_files: Iterable[SourceFile] = (),
) -> Transcript:
    """All that may leave of a conversation.

    With `options.redact`, pass one redactor for many conversations to keep placeholders consistent.
    `side_files` says whether the format saves uploads beside the document. `leaves` is False where the
    result is only shown or counted, so that no picture need be opened. `named` asks for `Turn.names`.
    `source_files` are for a record's cover, and have their names redacted already.
    """
    choice = choice or Choice()
    shown = shown_branch(conversation, choice.leaf)
    turns = list(_turns(conversation, shown, options, choice, resolve, side_files))
    unspoken = [
        Unspoken(at, turn.original) for at, turn in enumerate(turns) if turn.original and is_unspoken(turn)
    ]
    turns = [turn for turn in turns if not is_unspoken(turn)] if unspoken else turns
    is_picked = bool(choice.omitted or choice.paragraphs) or choice.only is not None
    is_partial = is_picked or options.answers_only or bool(shown and shown[-1].id != conversation.current)
    is_retitled = (is_partial or options.redact) and quotes_a_prompt(conversation)
    transcript = Transcript(
        platform="",
        id="",
        title="",
        turns=turns,
        created=conversation.created,
        updated=conversation.updated,
        instructions=conversation.instructions if options.instructions else "",
        notices=list(_notices(conversation, turns, is_partial, options.redact)),
        unspoken=unspoken,
        given=Given(*_GIVEN(options)),
    )
    if not options.content_only:
        transcript.platform, transcript.id = conversation.platform, conversation.id
        transcript.url, transcript.project = conversation.url, conversation.project
        transcript.title = "" if is_retitled else conversation.title
    if is_picked and shown:
        _date_by_turns(transcript, conversation, shown)
    unredacted = list(map(paragraphs_of, turns)) if named else []
    if options.redact:
        redactor = redactor or Redactor(options.redact_words, options.spare)
        before = [replace(turn, parts=turn.parts.copy()) for turn in turns if turn.stamp]
        transcript = redacted_with_files(transcript, redactor, resolve, side_files, leaves)
        record.mark_redacted(before, transcript.turns)
    # What follows quotes or cuts the text, and so comes after redaction.
    turns = transcript.turns
    for turn in turns:
        turn.parts = list(map(uncoloured_part, turn.parts))
    for turn, paragraphs in zip(turns, unredacted, strict=False):
        turn.names = names_by_line(turn, paragraphs)
    if options.content_only:
        title = content.title_from_heading(turns) or Labels(options.language)("artifact")
    else:
        title = title_for(conversation.title, turns) if is_retitled else transcript.title
    title = " ".join(uncoloured(title).split())
    if options.is_record:
        transcript.cited_title = title
        transcript.tally = record.tally_of(conversation, turns, options)
        is_replaced = is_retitled and is_partial and title != conversation.title
        transcript.source_files = files_for(source_files, conversation.title if is_replaced else "")
    # A title that was given is that of the whole, where conversations are combined.
    transcript.title = title if options.combine else " ".join(transcript.given.title.split()) or title
    if is_partial or options.redact:
        transcript.url = address_for(transcript.url, turns)
    transcript.models = list(dict.fromkeys([turn.model for turn in turns if turn.model]))
    transcript.instructions = uncoloured(transcript.instructions)
    lost = losses([part for turn in turns for part in turn.parts if type(part) is not Text])
    transcript.notices = list(dict.fromkeys([*transcript.notices, *lost]))
    return transcript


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

    def turns_of(run: list[Message], first: int = 1) -> list[Turn]:
        groups = into_turns([stand_ins.get(message.id, message) for message in run] if stand_ins else run)
        wanted = list(filter(is_wanted, groups))
        wanted = content.at_final_versions(wanted) if options.content_only else wanted
        turns = [_turn(group, options, resolve, side_files) for group in wanted]
        for turn in turns if conversation.kind else ():
            # Nobody says a project or a memory.
            turn.speaker = Labels(options.language)("artifact")
        if choice.paragraphs:
            turns = _less_paragraphs(turns, choice.paragraphs, run is shown, options)
        if options.content_only:
            turns = content.content_of(turns)
        if options.is_record:
            record.stamp_run(turns, groups, first, options)
        return turns

    turns = turns_of(shown)
    if len(shown) == len(conversation.messages):
        yield from turns
        return
    branches = Branches(conversation)
    for turn in turns:
        turn.forks = [fork for id_ in turn.ids if (fork := branches.fork_at(conversation.messages[id_]))]
    yield from turns
    if options.all_branches:
        position = positions(conversation)
        others = (
            (run, more) for run in branches.others(shown) if (more := turns_of(run, position[run[0].id]))
        )
        for number, (run, more) in enumerate(others, 2):
            more[0].opens_branch = (number, position[run[0].id])
            yield from more


def _less_paragraphs(
    turns: list[Turn], names: frozenset[str], is_shown: bool, options: Options
) -> list[Turn]:
    stand_in = f"[{Labels(options.language)('mark_paragraph')}]" if options.is_record else ""
    kept = []
    for turn in turns:
        rest = without_paragraphs(turn, names, is_shown, stand_in)
        if rest is not turn and options.is_record:
            rest.stamp = Stamp(0, [], ("paragraphs",))
        kept += [rest] if rest.parts or rest is turn else []
    return kept


def _turn(messages: list[Message], options: Options, resolve: Resolve, side_files: bool) -> Turn:
    first = messages[0]
    parts, sources = gather(messages, options, resolve, side_files)
    turn = Turn(first.id, first.role, parts, sources=sources, original=first.original)
    turn.ids = tuple(map(_ID, messages))
    turn.speaker = options.user_name if first.role == "user" else options.assistant_name
    if options.times:
        turn.time = first.time or next((message.time for message in messages if message.time), None)
    if first.role == "assistant":
        turn.model = messages[-1].model or next(
            (message.model for message in reversed(messages) if message.model), ""
        )
    return turn
