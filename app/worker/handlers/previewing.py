"""The preview: an outline of one branch, and its turns drawn a few at a time by the HTML writer."""

from dataclasses import dataclass, replace
from importlib import import_module
from itertools import islice

from chatbinder.readers.registry import holds_signed_addresses
from chatbinder.titles import short_title
from chatbinder.transcript.branches import Branches
from chatbinder.transcript.heading import quotes_a_prompt
from chatbinder.writers.shared.lexers import lexers_for
from worker.calls import Call, handler
from worker.diagrams import draw_for_preview
from worker.drawn_turns import DrawnTurn, draw_turn, gist_of, message_of
from worker.numbering import numbering
from worker.reports import few
from worker.views import Branch, View, branch_of, sought_in

# What the page can lay out without a long task.
_RUN_TURNS = 16
_RUN_HTML = 40_000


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


def _title(view: View, branch: Branch) -> str:
    """As the export will have it, which differs where it quotes a prompt that is left out."""
    choice, options = view.choice, replace(view.options, content_only=False, title="")
    if (choice.omitted or choice.paragraphs or options.answers_only) and quotes_a_prompt(branch.conversation):
        return numbering.transcribe(branch.conversation, options, choice, leaves=False)[0].title
    return branch.transcript.title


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

    sought = await sought_in(view)
    branch, context = branch_of(view)
    transcript = branch.transcript
    head = lay_out_head(replace(transcript, title=_title(view, branch)), context)
    numbered = list(enumerate(transcript.turns))
    found = sought.passage.message_id if sought and sought.passage else None
    passage = next((at for at, turn in numbered if found in turn.ids), None)
    hits = [
        at for at, turn in numbered if sought and (at == passage or sought.marker.is_in(message_of(turn)))
    ]
    return Outline(
        title=head.title,
        details=head.details,
        url=head.url,
        preface=render_blocks(head.preface, [], prefix="preface-", fold=True, rtl=context.labels.rtl),
        ids=[turn.ids for turn in transcript.turns],
        prompts=[(at, short_title(gist_of(turn))) for at, turn in numbered if turn.role == "user"],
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
    sought = await sought_in(view)
    branch, context = branch_of(view)
    indexes = range(start, min(stop, len(branch.transcript.turns)))
    drawn, size = [], 0
    for index in islice(reversed(indexes) if backwards else indexes, _RUN_TURNS):
        await draw_for_preview(call, branch.transcript.turns[index], context)
        await call.fetch(lexers_for([branch.transcript.turns[index]]))
        drawn.append(draw_turn(branch, index, context, sought, whole))
        size += len(drawn[-1].html)
        if size > _RUN_HTML:
            break
        await call.checkpoint()
    return sorted(drawn, key=lambda turn: turn.index)
