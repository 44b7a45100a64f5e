"""The page around the messages: head, title block, turns and table of contents."""

from collections.abc import Iterator
from html import escape

from chatbinder.markup.direction import is_rtl
from chatbinder.transcript.turns import Transcript
from chatbinder.writers.html.blocks import link, render_blocks
from chatbinder.writers.html.styles import document_css
from chatbinder.writers.shared.layout import lay_out
from chatbinder.writers.shared.sheet import Sheet
from chatbinder.writers.shared.wording import export_line
from chatbinder.writers.writer import Context

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"
_HEAD = """<!DOCTYPE html>
<html lang="{language}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="Chatbinder">
<title>{title}</title>
<style>
{css}</style>
</head>
<body>
<main>
"""


class HtmlWriter:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._title = context.labels("combined_title")
        self._articles: list[bytes] = []
        self._entries: list[str] = []

    def add(self, transcript: Transcript) -> Iterator[bytes]:
        sheet = lay_out(transcript, self._context)
        name = f"c{len(self._articles) + 1}"
        self._articles.append(self._article(sheet, name).encode())
        title = f'<a href="#{name}" dir="auto">{escape(sheet.title)}</a>'
        self._entries.append(f'<li>{title} <span class="quiet">{escape(sheet.details)}</span></li>\n')
        if not self._context.options.combine:
            self._title = sheet.title
        return iter(())

    def finish(self) -> Iterator[bytes]:
        options, labels = self._context.options, self._context.labels
        css = document_css(options.paper)
        head = _HEAD.format(language=labels.language, policy=_POLICY, title=escape(self._title), css=css)
        if options.combine:
            head += (
                f"{_title_block(self._title, [escape(export_line(self._context))])}"
                f"<nav><h2>{escape(labels('contents'))}</h2>\n<ol>\n{''.join(self._entries)}</ol></nav>\n"
            )
        yield b"".join([head.encode(), *self._articles, b"</main>\n</body>\n</html>\n"])

    def _article(self, sheet: Sheet, name: str) -> str:
        notices = self._context.notices
        lines = [escape(sheet.details), sheet.url and link(sheet.url, escape(sheet.url))]
        if not self._context.options.combine:
            lines.append(escape(sheet.exported))
        pieces = [f'<article id="{name}">\n', _title_block(sheet.title, lines)]
        if sheet.preface:
            preface = render_blocks(sheet.preface, notices, prefix=f"{name}-")
            pieces.append(f'<div class="prose">{preface}</div>\n')
        for number, section in enumerate(sheet.sections, 1):
            turn = f"{name}-{number}"
            when = f' <span class="quiet">{escape(section.when)}</span>' if section.when else ""
            content = render_blocks(section.blocks, notices, prefix=f"{turn}-")
            pieces.append(
                f'<section class="{section.role}" id="{turn}"><h2>{escape(section.speaker)}{when}</h2>\n'
                f'<div class="prose">{content}</div></section>\n'
            )
        return "".join([*pieces, "</article>\n"])


def _title_block(title: str, lines: list[str]) -> str:
    """`lines` are HTML."""
    direction = ' dir="rtl"' if is_rtl(title) else ""
    details = "".join(f'<p class="quiet">{line}</p>' for line in lines if line)
    return f"<header><h1{direction}>{escape(title)}</h1>{details}</header>\n"
