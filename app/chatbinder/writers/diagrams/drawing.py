"""The step between a transcript, which is already redacted, and its writer."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from math import ceil

from chatbinder.markup.tree import Block, CodeBlock, Note, Picture, Run
from chatbinder.model import Artifact, Notice, Part, Text, Thinking
from chatbinder.patterns import regex
from chatbinder.transcript.turns import Turn
from chatbinder.writers.diagrams.placing import diagrams_in, is_mermaid
from chatbinder.writers.diagrams.request import DrawingError
from chatbinder.writers.shared.han import prevailing_region
from chatbinder.writers.writer import Context, Need

# What sets a drawing's text in each format that draws. Word processors get a PNG, which Typst paints.
# So does EPUB, where an SVG must be valid to the letter.
_SET_BY = {"html": "reader", "epub": "png", "pdf": "typst", "png": "typst", "docx": "png", "odt": "png"}
_READER_FONTS = 'system-ui,"Segoe UI","Noto Sans",sans-serif'
_FENCE = regex(r"(?:```|~~~)[ \t{.]*(?i:mermaid|mmd)")
_NAME_CHARACTERS = 60
# Makes a label of 14 pixels about as large as code is on a page.
_ON_PAPER = 0.85


def draw_diagrams(turns: Sequence[Turn], context: Context, format_name: str) -> Iterator[Need]:
    """Fills `context.drawings` for these turns."""
    context.drawings.clear()
    if format_name not in _SET_BY:
        return
    if found := {code.text: code for turn in turns for code in _diagrams_of(turn, context)}:
        texts = (part.text for turn in turns for part in turn.parts if isinstance(part, Text))
        region = prevailing_region("".join(texts), context.labels.language)
        for source, code in found.items():
            context.drawings[source] = yield from _blocks_for(code, context, _SET_BY[format_name], region)


def _diagrams_of(turn: Turn, context: Context) -> list[CodeBlock]:
    """A prompt stays as it was typed, unless the person has asked for its Markdown to be rendered."""
    likely = list(filter(_may_hold_one, turn.parts))
    if not likely or (turn.role == "user" and not context.options.format_prompts):
        return []
    from chatbinder.writers.shared.layout import lay_out_turn

    section = lay_out_turn(replace(turn, parts=likely), replace(context, notices=[]))
    return [code for *_, code in diagrams_in(section.blocks)]


def _may_hold_one(part: Part) -> bool:
    if isinstance(part, Artifact) and part.language is not None:
        return True
    return isinstance(part, Text | Thinking | Artifact) and bool(_FENCE.search(part.text))


def _blocks_for(
    code: CodeBlock, context: Context, set_by: str, region: str
) -> Generator[Need, None, list[Block]]:
    from chatbinder.writers.diagrams.mermaid import draw_mermaid
    from chatbinder.writers.diagrams.svg import sanitise

    try:
        svg = (yield from draw_mermaid(code.text)) if is_mermaid(code) else sanitise(code.text)
        words = svg.words
        if set_by == "reader":
            svg.root.set("font-family", _READER_FONTS)
            data = svg.encode()
        else:
            from chatbinder.writers.diagrams.typesetting import typeset

            data = yield from typeset(svg, context, region, paint=set_by == "png")
    except DrawingError as error:
        return [_warning(str(error), code, context), code]
    # A PNG has more pixels than this says, and so is sharp at the drawing's own size.
    scale = _ON_PAPER if is_mermaid(code) and set_by != "reader" else 1
    width, height = ceil(svg.width * scale), ceil(svg.height * scale)
    picture = Picture(data, "png" if set_by == "png" else "svg", width, height, code.text, words)
    return [picture, _warning("diagram_trimmed", code, context), code] if svg.trimmed else [picture]


def _warning(reason: str, code: CodeBlock, context: Context) -> Note:
    """Says it in the report and in the document. The start of the source tells which diagram is meant."""
    name = " ".join(code.text[: 4 * _NAME_CHARACTERS].split())[:_NAME_CHARACTERS]
    context.notices.append(Notice(reason, "" if reason == "diagram_no_renderer" else name))
    label = "diagram_in_part" if reason == "diagram_trimmed" else "diagram_not_drawn"
    return Note([Run(f"[{context.labels(label)}]")])
