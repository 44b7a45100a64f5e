"""The page around the messages: head, title block, turns and table of contents."""

from collections.abc import Iterator
from dataclasses import replace
from html import escape

from chatbinder.markup.direction import is_rtl
from chatbinder.markup.tree import Block
from chatbinder.transcript.turns import Transcript
from chatbinder.writers.html.blocks import PictureSource, direction_attribute, link, render_blocks
from chatbinder.writers.html.styles import document_css
from chatbinder.writers.shared.front import front_of
from chatbinder.writers.shared.layout import lay_out
from chatbinder.writers.shared.sheet import Entry, Section, Sheet
from chatbinder.writers.writer import Context

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"
_HEAD = """<!DOCTYPE html>
<html lang="{language}"{direction}>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
{about}<title>{title}</title>
<style>
{css}</style>
</head>
<body>
<main>
"""


class HtmlWriter:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._articles: list[bytes] = []
        self._sheets: list[Sheet] = []

    def add(self, transcript: Transcript) -> Iterator[bytes]:
        number = len(self._sheets) + 1
        sheet = lay_out(transcript, self._context, number)
        drawn = render_sheet(sheet, self._context, f"c{number}")
        self._articles.append(f'<article id="c{number}">\n{drawn}</article>\n'.encode())
        self._sheets.append(sheet.emptied())
        return iter(())

    def finish(self) -> Iterator[bytes]:
        context = self._context
        first = front_of(self._sheets, context)
        said = {"generator": first.about.generator, "author": first.about.author}
        about = (f'<meta name="{key}" content="{escape(text)}">\n' for key, text in said.items() if text)
        head = _HEAD.format(
            language=context.labels.language,
            direction=' dir="rtl"' * context.labels.rtl,
            policy=_POLICY,
            about="".join(about),
            title=escape(first.about.title),
            css=document_css(context.options.paper),
        )
        if context.options.combine:
            # A chapter is linked to by its number, as its turns are.
            numbers = {sheet.anchor: f"c{number}" for number, sheet in enumerate(self._sheets, 1)}
            first.contents = [
                replace(one, anchor=numbers.get(one.anchor, one.anchor)) for one in first.contents
            ]
            head += render_sheet(first, context, "front")
        yield b"".join([head.encode(), *self._articles, b"</main>\n</body>\n</html>\n"])


def render_sheet(sheet: Sheet, context: Context, name: str, picture: PictureSource | None = None) -> str:
    """Also well-formed XML. `name` starts every id but the anchors."""
    rtl = context.labels.rtl

    def prose(blocks: list[Block], prefix: str, kind: str = "prose") -> str:
        rank = 3 if sheet.rank else 1
        content = render_blocks(blocks, context.notices, prefix=prefix, rank=rank, picture=picture, rtl=rtl)
        return f'<div class="{kind}">{content}</div>'

    pieces = [_title_block(sheet, rtl)]
    if sheet.cover:
        pieces.append(prose(sheet.cover, f"{name}-cover-", "prose cover") + "\n")
    if sheet.contents:
        entries = "".join(map(_entry, sheet.contents))
        kind = "" if all(entry.level == 1 for entry in sheet.contents) and sheet.rank else ' class="outline"'
        pieces.append(
            f"<nav{kind}><h2>{escape(context.labels('contents'))}</h2>\n<ol>\n{entries}</ol></nav>\n"
        )
    if sheet.preface:
        pieces.append(prose(sheet.preface, f"{name}-") + "\n")
    for number, section in enumerate(sheet.sections, 1):
        turn = f"{name}-{number}"
        content = prose(section.blocks, f"{turn}-")
        pieces.append(f'<section class="{section.role}" id="{turn}">{_speaker(section)}{content}</section>\n')
    return "".join(pieces)


def _id(anchor: str) -> str:
    return f' id="{anchor}"' if anchor else ""


def _quiet(text: str) -> str:
    return f' <span class="quiet">{escape(text)}</span>' if text else ""


def _entry(entry: Entry) -> str:
    kind = ' class="below"' if entry.level > 1 else ""
    words = f'<a href="#{entry.anchor}" dir="auto">{escape(entry.text)}</a>'
    return f"<li{kind}>{words}{_quiet(entry.when)}</li>\n"


def _speaker(section: Section) -> str:
    if not section.speaker:
        return ""
    facts = "".join(f'<p class="quiet facts">{escape(line)}</p>' for line in section.facts)
    return f"<h2{_id(section.anchor)}>{escape(section.speaker)}{_quiet(section.when)}</h2>\n{facts}"


def _title_block(sheet: Sheet, rtl: bool) -> str:
    direction = direction_attribute(is_rtl(sheet.title), rtl)
    title = f"<h1{_id(sheet.anchor)}{direction}>{escape(sheet.title)}</h1>" if sheet.title else ""
    lines = [escape(sheet.details), sheet.url and link(sheet.url, escape(sheet.url)), escape(sheet.exported)]
    details = "".join(f'<p class="quiet">{line}</p>' for line in lines if line)
    return f"<header>{title}{details}</header>\n" if title or details else ""
