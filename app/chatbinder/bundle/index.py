"""The index of a bulk export: a page that links to every document."""

from html import escape
from pathlib import Path
from string import Template
from urllib.parse import quote

from chatbinder.bundle.report import Outcome, Report, printable
from chatbinder.locales import PLATFORM_NAMES
from chatbinder.writers.shared.wording import export_line
from chatbinder.writers.writer import Context

_COLUMNS = ("column_conversation", "column_time", "column_platform", "column_messages")


def index_page(report: Report, context: Context) -> str:
    labels = context.labels
    return Template(Path(__file__).with_name("index.html").read_text("utf-8")).substitute(
        language=labels.language,
        title=escape(labels("combined_title")),
        exported=escape(export_line(context)),
        columns="".join(f"<th>{escape(labels(column))}</th>" for column in _COLUMNS),
        rows="\n".join(_row(outcome, context) for outcome in report.outcomes if outcome.files),
    )


def _row(outcome: Outcome, context: Context) -> str:
    names = [printable(outcome.title) or context.labels("untitled")]
    names += [context.labels("volume", number=number) for number in range(2, len(outcome.files) + 1)]
    links = (
        f'<a href="{quote(file)}" dir="auto">{escape(name)}</a>'
        for file, name in zip(outcome.files, names, strict=True)
    )
    cells = [
        " · ".join(links),
        escape(context.clock.when(outcome.date)) if outcome.date else "",
        escape(PLATFORM_NAMES.get(outcome.platform, outcome.platform)),
        str(outcome.turns),
    ]
    return "<tr>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>"
