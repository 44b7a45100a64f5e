"""The index of a bulk export: a page, or a note, that links to every document."""

import re
from collections.abc import Callable
from html import escape, unescape
from pathlib import Path
from string import Template
from urllib.parse import quote, unquote

from chatbinder.bundle.manifest import Listed, Row
from chatbinder.bundle.report import printable
from chatbinder.locales import PLATFORM_NAMES
from chatbinder.patterns import regex
from chatbinder.writers.shared.wording import export_line
from chatbinder.writers.writer import Context

_COLUMNS = ("column_conversation", "column_time", "column_platform", "column_messages")
_ROW = regex(r"^<tr><td>(<a .*)</td><td>([^<]*)</td><td>([^<]*)</td><td>(\d{1,9})</td></tr>", re.M)
_NEEDS_QUOTING = regex(r"[^\w ./-]", re.ASCII)
_LINK = regex(r'<a href="([^"]*)" dir="auto">([^<]*)')


def index_page(rows: list[Listed], context: Context) -> str:
    labels = context.labels
    return Template(Path(__file__).with_name("index.html").read_text("utf-8")).substitute(
        language=labels.language,
        direction=' dir="rtl"' * labels.rtl,
        title=escape(labels("combined_title")),
        exported=escape(export_line(context)),
        columns="".join(f"<th>{escape(labels(column))}</th>" for column in _COLUMNS),
        rows="\n".join(_row(row, files, context) for row, files in rows),
    )


def _row(row: Row, files: list[str], context: Context) -> str:
    links = _link(files[0], printable(row.title) or context.labels("untitled"))
    for number, file in enumerate(files[1:], 2):
        links += " · " + _link(file, context.labels("volume", number=number))
    when = escape(context.clock.when(row.date) if row.date else row.when)
    platform = PLATFORM_NAMES.get(row.platform) or escape(row.platform)
    return f"<tr><td>{links}</td><td>{when}</td><td>{platform}</td><td>{row.turns}</td></tr>"


def _link(path: str, text: str) -> str:
    return f'<a href="{_address(path)}" dir="auto">{escape(text)}</a>'


def _address(path: str) -> str:
    """Nearly every name needs only its spaces escaped, which is ten times as quick."""
    return quote(path) if _NEEDS_QUOTING.search(path) else path.replace(" ", "%20")


def rows_in(page: str) -> list[Listed]:
    """Reads `index_page` back, for a folder that has no manifest."""
    return [
        (
            Row(unescape(links[0][1]), unescape(platform), turns=int(turns), when=unescape(when)),
            [unquote(path) for path, _ in links],
        )
        for cell, when, platform, turns in _ROW.findall(page)
        if (links := _LINK.findall(cell))
    ]


def index_note(rows: list[Listed], context: Context, is_unique: Callable[[str], bool]) -> str:
    """Wiki links under a heading for each month, newest first."""
    from chatbinder.writers.notes.inert import inert

    months: dict[str, list[str]] = {}
    for row, files in sorted(rows, key=lambda listed: (-(listed[0].date or 0), listed[1])):
        path = files[0]
        name = (path.rpartition("/")[2] if is_unique(path) else path).removesuffix(".md")
        link = f"[{inert(name)}]({_address(path)})" if re.search(r"[\[\]#^|`]|%%|<%", name) else f"[[{name}]]"
        day = f"{context.clock.local(row.date):%Y-%m-%d}" if row.date else ""
        facts = inert(printable(" · ".join(filter(None, [day, PLATFORM_NAMES.get(row.platform, "")]))))
        months.setdefault(day[:7], []).append(f"- {link}" + f" · {facts}" * bool(facts))
    blocks = [f"## {month or '—'}\n\n" + "\n".join(lines) for month, lines in months.items()]
    return "\n\n".join([f"# {context.labels('combined_title')}", *blocks]) + "\n"
