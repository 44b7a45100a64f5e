"""The preview: an outline of one branch, and its turns drawn a few at a time by the HTML writer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from itertools import islice

from msgspec import structs

from chatbinder.library import Query
from chatbinder.library.folding import fold
from chatbinder.library.hits import hit_spans, snippet_of
from chatbinder.library.matching import pattern
from chatbinder.library.summary import words_of
from chatbinder.model import Artifact, Conversation, Message, Part, Role, Text, Thinking, ToolCall
from chatbinder.options import Choice, Options
from chatbinder.transcript import survey
from chatbinder.transcript.branches import Branches
from chatbinder.transcript.heading import quotes_a_prompt
from chatbinder.transcript.redaction import PLACEHOLDER
from chatbinder.transcript.turns import Fork, Transcript, Turn
from chatbinder.writers.writer import Context
from worker.calls import Call, handler
from worker.handlers.exporting import holds_signed_addresses
from worker.handlers.reviewing import as_exported
from worker.html_events import Tag
from worker.marking import Stretch, wrap
from worker.numbering import numbering
from worker.reports import few
from worker.session import session

# What the page can lay out without a long task: a run of turns, and the text of one turn.
_RUN_TURNS = 16
_RUN_HTML = 40_000
_TURN_CHARACTERS = 24_000
_MOST_MARKS = 500
_GIST_CHARACTERS = 140
_OPTIONS_THAT_SHOW = ("instructions", "times", "files", "redact", "redact_words", "spare", "format_prompts")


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


@dataclass(frozen=True, slots=True)
class Outline:
    """A branch as a whole. `prompts` and `hits` count into `ids`."""

    title: str
    details: str
    preface: str
    # Of each turn's messages.
    ids: list[tuple[str, ...]]
    prompts: list[int]
    hits: list[int]
    # Where the branch shown has no hit, the end of one that has.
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

    @cached_property
    def searchable(self) -> list[bytes]:
        return [fold(_words(turn)) for turn in self.transcript.turns]

    def hits(self, terms: tuple[bytes, ...]) -> list[int]:
        if not terms:
            return []
        tests = [(term, re.compile(pattern(term)).search) for term in terms]
        texts = enumerate(self.searchable)
        return [index for index, text in texts if any(term in text and test(text) for term, test in tests)]


def _branch(view: View, options: Options) -> _Branch:
    conversation, replaced = session.open(view.key), 0
    if options.redact:
        # What is exported is numbered before what is only shown.
        exported, resolve = as_exported(view.options, view.format), session.library.files.resolve
        values = survey(conversation, exported, view.choice, resolve)
        numbers = numbering.numbers(values, options.spare)
        replaced = sum(value.key in numbers for value in values)
    transcript, redactor = numbering.transcribe(conversation, options, Choice(view.choice.leaf), leaves=False)
    return _Branch(conversation, transcript, redactor.found, replaced)


def _view(view: View) -> tuple[_Branch, Context, tuple[bytes, ...]]:
    context = session.context(view.options)
    # Reading shows everything, folded; the other options decide only what is exported.
    chosen = {name: getattr(context.options, name) for name in _OPTIONS_THAT_SHOW}
    options = Options(reasoning=True, tool_details=True, **chosen)
    source = replace(view, text="") if options.redact else (view.key, view.choice.leaf, options)
    branch = session.keep("branch", source, lambda: _branch(view, options))
    return branch, context, Query(text=view.text).terms


def _title(view: View, branch: _Branch) -> str:
    """As the export will have it, which differs where it quotes a prompt that is left out."""
    if (view.choice.omitted or view.options.answers_only) and quotes_a_prompt(branch.conversation):
        return numbering.transcribe(branch.conversation, view.options, view.choice, leaves=False)[0].title
    return branch.transcript.title


def _words(turn: Turn) -> str:
    return "\n".join(words_of(Message(turn.id, turn.role, turn.parts)))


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

    branch, context, terms = _view(view)
    transcript = branch.transcript
    head = lay_out_head(replace(transcript, title=_title(view, branch)), context)
    hits = branch.hits(terms)
    return Outline(
        title=head.title,
        details=head.details,
        preface=render_blocks(head.preface, [], prefix="preface-", fold=True),
        ids=[turn.ids for turn in transcript.turns],
        prompts=[at for at, turn in enumerate(transcript.turns) if turn.role == "user"],
        hits=hits,
        elsewhere=None if hits else _leaf_with_hit(branch.conversation, view.choice.leaf, terms),
        redacted=branch.replaced,
        notices=few([context.labels.notice(notice) for notice in transcript.notices]),
        signed=holds_signed_addresses(branch.conversation),
        styles=prose_css(),
    )


def _leaf_with_hit(conversation: Conversation, leaf: str | None, terms: tuple[bytes, ...]) -> str | None:
    snippet = snippet_of(conversation, terms)
    if not snippet or any(message.id == snippet.message_id for message in conversation.branch(leaf)):
        return None
    return Branches(conversation).leaf_below(snippet.message_id)


@handler
async def turns(
    call: Call[None], view: View, start: int, stop: int, backwards: bool = False, whole: bool = False
) -> list[DrawnTurn]:
    """As many of the turns from `start` to `stop` as make one run, taken from the end if `backwards`."""
    branch, context, terms = _view(view)
    indexes = range(start, min(stop, len(branch.transcript.turns)))
    drawn, size = [], 0
    for index in islice(reversed(indexes) if backwards else indexes, _RUN_TURNS):
        drawn.append(_draw(branch, index, context, terms, whole))
        size += len(drawn[-1].html)
        if size > _RUN_HTML:
            break
        await call.checkpoint()
    return sorted(drawn, key=lambda turn: turn.index)


def _draw(branch: _Branch, index: int, context: Context, terms: tuple[bytes, ...], whole: bool) -> DrawnTurn:
    from chatbinder.writers.html import render_blocks
    from chatbinder.writers.shared.layout import lay_out_turn

    def placeholders(text: str) -> Iterator[Stretch]:
        for match in PLACEHOLDER.finditer(text):
            if value := branch.redacted.get(match[0]):
                yield *match.span(), Tag("span", {"class": "redacted", "title": value})

    def hits(text: str) -> Iterator[Stretch]:
        return ((*span, Tag("mark", {})) for span in islice(hit_spans(text, terms), _MOST_MARKS))

    turn = branch.transcript.turns[index]
    parts = turn.parts if whole else _clipped(turn.parts)
    section = lay_out_turn(replace(turn, parts=parts), context)
    html = render_blocks(section.blocks, [], prefix=f"turn{index}-", rank=4, fold=True)
    if branch.redacted:
        html = wrap(html, placeholders)
    if any(term in branch.searchable[index] for term in terms):
        html = wrap(html, hits)
    return DrawnTurn(
        index=index,
        id=turn.id,
        role=turn.role,
        speaker=section.speaker,
        details=" · ".join(filter(None, [section.when, turn.model])),
        gist=" ".join(_words(turn)[:_GIST_CHARACTERS].split()),
        html=html,
        clipped=parts != turn.parts,
        forks=turn.forks,
    )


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
