"""The preview: an outline of one branch, and its turns drawn a few at a time by the HTML writer."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from itertools import islice
from typing import TYPE_CHECKING

from msgspec import structs

from chatbinder.library.summary import words_of
from chatbinder.model import Artifact, Conversation, Message, Part, Role, Text, Thinking, ToolCall
from chatbinder.options import Choice, Options
from chatbinder.readers.registry import holds_signed_addresses
from chatbinder.titles import short_title
from chatbinder.transcript import survey
from chatbinder.transcript.branches import Branches, shown_branch
from chatbinder.transcript.heading import quotes_a_prompt
from chatbinder.transcript.redaction import PLACEHOLDER
from chatbinder.transcript.turns import Fork, Transcript, Turn
from chatbinder.writers.registry import FORMATS
from chatbinder.writers.shared.lexers import lexers_for
from chatbinder.writers.writer import Context
from worker.calls import Call, handler
from worker.diagrams import draw_for_preview
from worker.handlers.reviewing import as_exported
from worker.html_events import Tag
from worker.marking import Stretch, wrap
from worker.numbering import numbering, scans_of
from worker.reports import few
from worker.results import Results
from worker.session import session

if TYPE_CHECKING:
    from chatbinder.library.search import Marker, Passage

# What the page can lay out without a long task: a run of turns, and the text of one turn.
_RUN_TURNS = 16
_RUN_HTML = 40_000
_TURN_CHARACTERS = 24_000
_MOST_MARKS = 500
_GIST_CHARACTERS = 140
_OPTIONS_THAT_SHOW = "instructions times files redact redact_words spare format_prompts language"


@dataclass(frozen=True, slots=True)
class View:
    """A branch of a conversation, and the search whose hits are marked in it."""

    key: str
    choice: Choice
    text: str
    # The export that the person is preparing.
    format: str
    options: Options
    # Changes when the numbers of placeholders do.
    numbering: int
    # Whether paragraphs carry their names, which takes parsing the whole branch.
    named: bool


@dataclass(frozen=True, slots=True)
class Outline:
    """A branch as a whole. `prompts`, `hits` and `passage` count into `ids`."""

    title: str
    details: str
    url: str
    preface: str
    # Of each turn's messages.
    ids: list[tuple[str, ...]]
    # Each with its first words.
    prompts: list[tuple[int, str]]
    hits: list[int]
    # The turn where the search's words lie closest or, if that is on another branch, the end of that one.
    passage: int | None
    elsewhere: str | None
    # How many values its export would replace.
    redacted: int
    notices: list[str]
    signed: bool
    styles: str


@dataclass(frozen=True, slots=True)
class DrawnTurn:
    index: int
    id: str
    role: Role
    speaker: str
    details: str
    gist: str
    html: str
    clipped: bool
    forks: list[Fork]


@dataclass
class _Branch:
    conversation: Conversation
    transcript: Transcript
    # Each placeholder, and what it stands for.
    redacted: dict[str, str]
    replaced: int


@dataclass(frozen=True, slots=True)
class _Sought:
    """A search, as it bears on one branch."""

    marker: "Marker"
    passage: "Passage | None"


def _branch(view: View, options: Options) -> _Branch:
    conversation, replaced = session.open(view.key), 0
    if options.redact:
        # What is exported is numbered before what is only shown.
        exported, resolve = as_exported(view.options, view.format), session.library.files.resolve
        side_files, scans = FORMATS[view.format].side_files, scans_of(conversation, options)
        values = survey(conversation, exported, view.choice, resolve, side_files=side_files, scans=scans)
        numbers = numbering.numbers(values, options.spare)
        replaced = sum(value.key in numbers for value in values)
    choice = Choice(view.choice.leaf)
    transcript, redactor = session.keep(
        "shown",
        (view.key, choice, view.named, view.numbering, options),
        lambda: numbering.transcribe(conversation, options, choice, leaves=False, named=view.named),
    )
    return _Branch(conversation, transcript, redactor.found, replaced)


def _view(view: View) -> tuple[_Branch, Context]:
    context = session.context(replace(view.options, content_only=False))
    # Reading shows everything, folded; the other options decide only what is exported.
    chosen = {name: getattr(context.options, name) for name in _OPTIONS_THAT_SHOW.split()}
    options = Options(reasoning=True, tool_details=True, **chosen)
    source = replace(view, text="") if options.redact else (view.key, view.choice.leaf, view.named, options)
    branch = session.keep("branch", source, lambda: _branch(view, options))
    return branch, context


async def _sought(view: View) -> _Sought | None:
    """None unless the conversation is a match, full or near."""
    library, key, leaf = session.library, view.key, view.choice.leaf
    asked = key, view.text, library.revision
    results = session.keep("marked", asked, lambda: Results(view.text, [library.summary(key)]))
    await results.finish()
    if not (hit := results.hits.get(key)):
        return None

    def seek() -> _Sought:
        conversation = session.open(key)
        shown = shown_branch(conversation, leaf)
        return _Sought(hit.marker, hit.marker.passage(conversation, shown[-1].id if shown else None))

    return session.keep("sought", (*asked, leaf), seek)


def _title(view: View, branch: _Branch) -> str:
    """As the export will have it, which differs where it quotes a prompt that is left out."""
    choice, options = view.choice, replace(view.options, content_only=False, title="")
    if (choice.omitted or choice.paragraphs or options.answers_only) and quotes_a_prompt(branch.conversation):
        return numbering.transcribe(branch.conversation, options, choice, leaves=False)[0].title
    return branch.transcript.title


def _message(turn: Turn) -> Message:
    return Message(turn.id, turn.role, turn.parts, sources=turn.sources)


def _gist(turn: Turn) -> str:
    return " ".join(next(filter(str.strip, words_of(_message(turn))), "")[:_GIST_CHARACTERS].split())


@handler
async def warm(call: Call[None]) -> None:
    """Imports and first uses, in steps short enough to give way to the person."""
    for module in ("markdown_it", "chatbinder.markup.parse", "chatbinder.writers.shared.layout"):
        import_module(module)
        await call.checkpoint()
    from chatbinder.markup.parse import parse_answer
    from chatbinder.writers.html import render_blocks

    for sample in ("- *a* [b](https://c)", "$$x$$", "```python\nx\n```"):
        await call.checkpoint()
        render_blocks(parse_answer(sample, [], []), [])


@handler
async def outline(call: Call[None], view: View) -> Outline:
    from chatbinder.writers.html import prose_css, render_blocks
    from chatbinder.writers.shared.layout import lay_out_head

    sought = await _sought(view)
    branch, context = _view(view)
    transcript = branch.transcript
    head = lay_out_head(replace(transcript, title=_title(view, branch)), context)
    numbered = list(enumerate(transcript.turns))
    found = sought.passage.message_id if sought and sought.passage else None
    passage = next((at for at, turn in numbered if found in turn.ids), None)
    hits = [at for at, turn in numbered if sought and (at == passage or sought.marker.is_in(_message(turn)))]
    return Outline(
        title=head.title,
        details=head.details,
        url=head.url,
        preface=render_blocks(head.preface, [], prefix="preface-", fold=True, rtl=context.labels.rtl),
        ids=[turn.ids for turn in transcript.turns],
        prompts=[(at, short_title(_gist(turn))) for at, turn in numbered if turn.role == "user"],
        hits=hits,
        passage=passage,
        elsewhere=Branches(branch.conversation).leaf_below(found) if found and passage is None else None,
        redacted=branch.replaced,
        notices=few([context.labels.notice(notice) for notice in transcript.notices]),
        signed=holds_signed_addresses(branch.conversation),
        styles=prose_css(),
    )


@handler
async def turns(
    call: Call[None], view: View, start: int, stop: int, backwards: bool = False, whole: bool = False
) -> list[DrawnTurn]:
    """As many of the turns from `start` to `stop` as make one run, taken from the end if `backwards`."""
    sought = await _sought(view)
    branch, context = _view(view)
    indexes = range(start, min(stop, len(branch.transcript.turns)))
    drawn, size = [], 0
    for index in islice(reversed(indexes) if backwards else indexes, _RUN_TURNS):
        await draw_for_preview(call, branch.transcript.turns[index], context)
        await call.fetch(lexers_for([branch.transcript.turns[index]]))
        drawn.append(_draw(branch, index, context, sought, whole))
        size += len(drawn[-1].html)
        if size > _RUN_HTML:
            break
        await call.checkpoint()
    return sorted(drawn, key=lambda turn: turn.index)


def _draw(branch: _Branch, index: int, context: Context, sought: _Sought | None, whole: bool) -> DrawnTurn:
    from chatbinder.writers.html import render_blocks
    from chatbinder.writers.shared.layout import lay_out_turn

    def placeholders(text: str) -> Iterator[Stretch]:
        for match in PLACEHOLDER.finditer(text):
            if value := branch.redacted.get(match[0]):
                yield *match.span(), Tag("span", {"class": "redacted", "title": value})

    turn = branch.transcript.turns[index]
    passage = sought.passage if sought and sought.passage and sought.passage.message_id in turn.ids else None
    parts = turn.parts if whole else _clipped(turn.parts)
    if passage and parts != turn.parts and not _reaches(parts, passage):
        parts = turn.parts
    section = lay_out_turn(replace(turn, parts=parts), context)
    html = render_blocks(
        section.blocks,
        [],
        prefix=f"turn{index}-",
        rank=4,
        fold=True,
        tex=True,
        names=section.names,
        rtl=context.labels.rtl,
    )
    if branch.redacted:
        html = wrap(html, placeholders)
    if sought and (passage or sought.marker.is_in(_message(turn))):
        html = wrap(html, partial(_marks, sought.marker, bool(passage)))
    return DrawnTurn(
        index=index,
        id=turn.id,
        role=turn.role,
        speaker=section.speaker,
        details=" · ".join(filter(None, [section.when, turn.model])),
        gist=_gist(turn),
        html=html,
        clipped=parts != turn.parts,
        forks=turn.forks,
    )


def _marks(marker: "Marker", has_passage: bool, text: str) -> Iterator[Stretch]:
    closest = marker.closest(text) if has_passage else []
    for number, (start, end) in enumerate(marker.spans(text)):
        if closest and start < closest[-1][1] and end > closest[0][0]:
            yield start, end, Tag("mark", {"class": "passage"})
        elif number < _MOST_MARKS:
            yield start, end, Tag("mark", {})


def _reaches(parts: list[Part], passage: "Passage") -> bool:
    upto = passage.text[: passage.spans[-1][1]]
    return any(isinstance(part, Text | Thinking) and part.text.startswith(upto) for part in parts)


def _clipped(parts: list[Part]) -> list[Part]:
    """The start of a turn. What is folded away has room of its own, and never crowds out the answer."""
    room = {"shown": _TURN_CHARACTERS, "folded": _TURN_CHARACTERS}

    def cut(text: str, kind: str) -> str:
        kept = text[: room[kind]]
        room[kind] -= len(kept)
        return kept

    kept: list[Part] = []
    for part in parts:
        if isinstance(part, ToolCall):
            kept.append(
                structs.replace(part, input=cut(part.input, "folded"), output=cut(part.output, "folded"))
            )
        elif isinstance(part, Text | Thinking | Artifact):
            if (text := cut(part.text, "folded" if isinstance(part, Thinking) else "shown")) or not part.text:
                kept.append(structs.replace(part, text=text))
        else:
            kept.append(part)
    return kept
