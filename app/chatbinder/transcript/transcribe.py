"""From a conversation's tree to the transcript that writers are given."""

from chatbinder.files import FileIndex, Resolve
from chatbinder.model import Conversation, Message
from chatbinder.options import Choice, Options
from chatbinder.transcript.branches import Branches, into_turns
from chatbinder.transcript.parts import gather, losses
from chatbinder.transcript.redaction import Redactor
from chatbinder.transcript.turns import Transcript, Turn
from chatbinder.transcript.values import Value

_EMBEDDED_ONLY = FileIndex().resolve


def transcribe(
    conversation: Conversation,
    options: Options,
    choice: Choice | None = None,
    redactor: Redactor | None = None,
    resolve: Resolve = _EMBEDDED_ONLY,
) -> Transcript:
    """With `options.redact`, pass one redactor for many conversations to keep placeholders consistent."""
    choice = choice or Choice()
    turns = [
        turn for turn in _turns(conversation, options, choice, resolve) if _wanted(turn, options, choice)
    ]
    notices = [*conversation.notices, *losses([part for turn in turns for part in turn.parts])]
    transcript = Transcript(
        platform=conversation.platform,
        id=conversation.id,
        title=" ".join(conversation.title.split()),
        turns=turns,
        url=conversation.url,
        created=conversation.created,
        updated=conversation.updated,
        models=list(dict.fromkeys(turn.model for turn in turns if turn.model)),
        instructions=conversation.instructions if options.instructions else "",
        notices=list(dict.fromkeys(notices)),
    )
    if options.redact:
        return (redactor or Redactor(options.redact_words, options.spare)).redacted(transcript)
    return transcript


def survey(
    conversation: Conversation,
    options: Options,
    choice: Choice | None = None,
    resolve: Resolve = _EMBEDDED_ONLY,
) -> list[Value]:
    """What an export with these options would replace or spare."""
    redactor = Redactor(options.redact_words, options.spare)
    transcribe(conversation, options, choice, redactor, resolve)
    return redactor.values


def _wanted(turn: Turn, options: Options, choice: Choice) -> bool:
    if options.answers_only and turn.role == "user":
        return False
    return turn.id not in choice.omitted and (choice.only is None or turn.id in choice.only)


def _turns(conversation: Conversation, options: Options, choice: Choice, resolve: Resolve) -> list[Turn]:
    shown = conversation.branch(choice.leaf)
    groups = into_turns(shown)
    turns = [_turn(group, options, resolve) for group in groups]
    if len(shown) == len(conversation.messages):
        return turns
    branches = Branches(conversation)
    for turn, group in zip(turns, groups, strict=True):
        turn.forks = [fork for message in group if (fork := branches.fork_at(message))]
    if options.all_branches:
        positions = _positions(conversation)
        for number, run in enumerate(branches.others(shown), 2):
            more = [_turn(group, options, resolve) for group in into_turns(run)]
            opener = next((turn for turn in more if _wanted(turn, options, choice)), more[0])
            opener.opens_branch = (number, positions[run[0].id])
            turns += more
    return turns


def _positions(conversation: Conversation) -> dict[str, int]:
    """Which turn of its own branch each message is in, from 1."""
    positions: dict[str, int] = {}
    for message in conversation.messages.values():
        parent = conversation.messages.get(message.parent or "")
        positions[message.id] = positions[parent.id] + (parent.role != message.role) if parent else 1
    return positions


def _turn(messages: list[Message], options: Options, resolve: Resolve) -> Turn:
    first = messages[0]
    parts, sources = gather(messages, options, resolve)
    turn = Turn(first.id, first.role, parts, sources=sources, original=first.original)
    if options.times:
        turn.time = first.time or next((message.time for message in messages if message.time), None)
    if first.role == "assistant":
        turn.model = messages[-1].model or next(
            (message.model for message in reversed(messages) if message.model), ""
        )
    return turn
