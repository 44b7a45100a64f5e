"""The step between a transcript, which is already redacted, and its writer."""

import re
from collections.abc import Generator, Iterable, Iterator
from dataclasses import replace

from chatbinder.markup.tree import Block, CodeBlock, Note, Picture, Run
from chatbinder.model import Artifact, Notice, Part, Text, Thinking
from chatbinder.transcript.turns import Turn
from chatbinder.writers.diagrams.placing import diagrams_in, is_mermaid
from chatbinder.writers.diagrams.request import DrawingError
from chatbinder.writers.writer import Context, Need

# What sets a drawing's text in each format that draws. Word processors get a PNG, which Typst paints.
_SET_BY = {"html": "reader", "epub": "reader", "pdf": "typst", "png": "typst", "docx": "png", "odt": "png"}
_READER_FONTS = 'system-ui,"Segoe UI","Noto Sans",sans-serif'
_FENCE = re.compile(r"(?:```|~~~)[ \t{.]*(?i:mermaid|mmd)")
_NAME_CHARACTERS = 60


def draw_diagrams(turns: Iterable[Turn], context: Context, format_name: str) -> Iterator[Need]:
    """Fills `context.drawings` for these turns."""
    context.drawings.clear()
    if format_name in _SET_BY:
        found = {code.text: code for turn in turns for code in _diagrams_of(turn, context)}
        for source, code in found.items():
            context.drawings[source] = yield from _blocks_for(code, context, _SET_BY[format_name])


def _diagrams_of(turn: Turn, context: Context) -> list[CodeBlock]:
    """A prompt stays as it was typed, unless the person has asked for its Markdown to be rendered."""
    if not any(map(_may_hold_one, turn.parts)) or (
        turn.role == "user" and not context.options.format_prompts
    ):
        return []
    from chatbinder.writers.shared.layout import lay_out_turn

    likely = replace(turn, parts=list(filter(_may_hold_one, turn.parts)))
    return [code for *_, code in diagrams_in(lay_out_turn(likely, replace(context, notices=[])).blocks)]


def _may_hold_one(part: Part) -> bool:
    if isinstance(part, Artifact) and part.language is not None:
        return True
    return isinstance(part, Text | Thinking | Artifact) and bool(_FENCE.search(part.text))


def _blocks_for(code: CodeBlock, context: Context, set_by: str) -> Generator[Need, None, list[Block]]:
    from chatbinder.writers.diagrams.mermaid import draw_mermaid
    from chatbinder.writers.diagrams.svg import sanitise

    try:
        svg = (yield from draw_mermaid(code.text)) if is_mermaid(code) else sanitise(code.text)
        if set_by == "reader":
            svg.root.set("font-family", _READER_FONTS)
        picture = Picture(svg.encode(), "svg", svg.width, svg.height, code.text, svg.words)
        if set_by == "png":
            from chatbinder.writers.diagrams.painting import painted

            picture = yield from painted(picture, context)
    except DrawingError as error:
        return [_warning(str(error), code, context), code]
    return [picture, _warning("diagram_trimmed", code, context), code] if svg.trimmed else [picture]


def _warning(reason: str, code: CodeBlock, context: Context) -> Note:
    """Says it in the report and in the document. The start of the source tells which diagram is meant."""
    name = " ".join(code.text[: 4 * _NAME_CHARACTERS].split())[:_NAME_CHARACTERS]
    context.notices.append(Notice(reason, "" if reason == "diagram_no_renderer" else name))
    label = "diagram_in_part" if reason == "diagram_trimmed" else "diagram_not_drawn"
    return Note([Run(f"[{context.labels(label)}]")])
