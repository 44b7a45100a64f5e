"""A transcript for the clipboard. `bare` leaves out the title and the speakers, as suits a single message."""

from html import escape

from chatbinder.markup.highlight import PALETTE
from chatbinder.transcript.turns import Transcript
from chatbinder.writers.html import render_blocks
from chatbinder.writers.markdown.blocks import Blocks
from chatbinder.writers.markdown.message import as_in_transcript
from chatbinder.writers.markdown.writer import MarkdownWriter
from chatbinder.writers.notes.note import decode_note
from chatbinder.writers.notes.writer import NoteWriter
from chatbinder.writers.shared import design
from chatbinder.writers.shared.layout import lay_out
from chatbinder.writers.writer import Context
from worker.html_events import Tag, events_of, html_of

_MONOSPACE = "font-family:Consolas,Menlo,monospace"
_GROUND = f"background:#{design.CODE_GROUND};color:#{design.INK}"
_CELL = f"border:1px solid #{design.HAIRLINE};padding:4px 8px"
_BAR = f"margin:8px 0;padding-left:12px;border-left:3px solid #{design.HAIRLINE}"
_QUIET = f"color:#{design.QUIET};font-size:{design.QUIET_SIZE}pt"

# Mail programs drop a pasted stylesheet, so each element carries its own. Keys are tags or classes.
_STYLES = {
    "pre": f"{_MONOSPACE};{_GROUND};padding:8px;white-space:pre-wrap",
    "code": _MONOSPACE,
    "table": "border-collapse:collapse",
    "th": f"{_CELL};background:#{design.TABLE_HEADER_GROUND};color:#{design.INK}",
    "td": _CELL,
    "blockquote": _BAR,
    "details": _BAR,
    "summary": _QUIET,
    "figure": "margin:8px 0",
    "img": "max-width:100%;height:auto",
    ".note": _QUIET,
    ".center": "text-align:center",
    ".right": "text-align:right",
    ".task": "list-style:none",
    ".prompt": "white-space:pre-wrap",
    ".user": f"color:#{design.USER};font-size:{design.HEADING_SIZES[1]}pt",
    ".assistant": f"color:#{design.ASSISTANT};font-size:{design.HEADING_SIZES[1]}pt",
    **{f".{role}": f"color:#{colour}" for role, colour in PALETTE.items()},
}
# Nothing folds in a mail.
_STAND_INS = {"details": "div", "summary": "p", "figure": "p"}


def as_markdown(transcript: Transcript, context: Context, bare: bool) -> str:
    if context.options.notes and transcript.turns:
        return _as_note(transcript, context, bare)
    if bare:
        blocks = Blocks(context, as_in_transcript, context.labels("thinking"))
        return "\n\n".join(block for turn in transcript.turns for block in blocks.whole(turn))
    writer = MarkdownWriter(context)
    return b"".join([*writer.add(transcript), *writer.finish()]).decode()


def _as_note(transcript: Transcript, context: Context, bare: bool) -> str:
    writer = NoteWriter(context)
    note = decode_note(b"".join([*writer.add(transcript), *writer.finish()]))
    return "\n\n".join(block for one in note.sections for block in one.blocks[1:]) if bare else note.text()


def as_rich_text(transcript: Transcript, context: Context, bare: bool) -> str:
    sheet = lay_out(transcript, context)
    pieces = ['<meta charset="utf-8">']
    if not bare:
        pieces += [f'<h1 dir="auto">{escape(sheet.title)}</h1>'] if sheet.title else []
        pieces += [f'<p class="note">{escape(sheet.details)}</p>'] if sheet.details else []
        pieces.append(render_blocks([*sheet.cover, *sheet.preface], []))
    pieces = [_styled(piece) for piece in pieces]
    for number, section in enumerate(sheet.sections):
        if section.speaker and not bare:
            when = f'<span class="note">{escape(section.when)}</span>'
            pieces.append(_styled(f'<h2 class="{section.role}">{escape(section.speaker)} {when}</h2>'))
        body = render_blocks(section.blocks, [], prefix=f"turn{number}-")
        pieces.append(_styled(body, prompt=section.role == "user"))
    return "".join(pieces)


def _styled(html: str, prompt: bool = False) -> str:
    events = events_of(html)
    for tag in (event for event in events if isinstance(event, Tag)):
        if tag.opening == "<":
            if prompt and tag.name == "p":
                tag.attributes.setdefault("class", "prompt")
            keys = [tag.name, *(f".{name}" for name in (tag.attributes.get("class") or "").split())]
            styles = [*map(_STYLES.get, keys), tag.attributes.get("style")]
            if any(styles):
                tag.attributes["style"] = ";".join(filter(None, styles))
        tag.name = _STAND_INS.get(tag.name, tag.name)
    return html_of(events)
