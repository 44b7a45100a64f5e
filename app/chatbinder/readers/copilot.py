"""Microsoft Copilot: the CSV files of the privacy dashboard, which have one row per message and no ids."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from chatbinder.markup.prose import map_prose
from chatbinder.model import Conversation, Gap, Message, Notice, Part, Role, Text
from chatbinder.patterns import regex
from chatbinder.readers.reader import Json, Origin, Reader
from chatbinder.readers.shared.assemble import assemble
from chatbinder.readers.shared.ids import id_from
from chatbinder.readers.shared.ordering import QUIET_SECONDS
from chatbinder.readers.shared.stretches import runs, unix_lines
from chatbinder.readers.shared.times import parse_time
from chatbinder.readers.shared.tree import chain


class _Columns(NamedTuple):
    title: str
    time: str
    author: str
    message: str


_HISTORY = _Columns("conversation", "time", "author", "message")
_CHAT_ACTIVITY = _Columns("chatname", "createdat", "author", "messagecontent")
_WINDOWS_PROMPTS = _Columns("", "timestamp", "", "prompt")

_NAMES_ZONE = regex(r"(?:Z|[+-]\d\d:?\d\d)$", re.I)
# In-app follow-up suggestions, dead anywhere else.
_SUGGESTION = regex(r"\[([^\[\]\n]*)\]\(ca://(?:[^()\s]|\([^()\s]*\))*\)")
# Whitespace-only lines remain where image or product cards stood.
_BLANK_LINES = regex(r"\n(?:[ \t\u00a0]*\n)+")


class _Row(NamedTuple):
    time: float | None
    from_user: bool
    text: str
    printed_time: str


def _columns(row: Json) -> _Columns | None:
    for columns in (_HISTORY, _CHAT_ACTIVITY):
        if all(name in row for name in columns):
            return columns
    return _WINDOWS_PROMPTS if row.keys() >= {"timestamp", "clientapp", "prompt"} else None


def lost_column(header: Json) -> str:
    """The one column that a header lacks of the main file's, if it has all the others."""
    lost = [name for name in _HISTORY if name not in header]
    return lost[0].title() if len(lost) == 1 else ""


def _group(values: Iterator[Json], _: Origin) -> Iterator[Json]:
    by_title: defaultdict[str, list[_Row]] = defaultdict(list)
    columns = None
    for value in values:
        columns = columns or _columns(value) or _HISTORY
        from_user = value.get(columns.author, "user").strip().lower() in ("human", "user")
        text = unix_lines(value[columns.message])
        row = _Row(parse_time(value[columns.time]), from_user, text, value[columns.time])
        by_title[value.get(columns.title, "").strip()].append(row)
    rising = sum(_rise(*pair) for rows in by_title.values() for pair in pairwise(rows))
    newest_first = rising < 0 or (rising == 0 and columns == _HISTORY)
    for title, rows in by_title.items():
        ordered = _in_order(rows[::-1] if newest_first else rows)
        for sitting in [ordered] if title else runs(ordered, _is_pause):
            yield {
                "title": title,
                "prompts_only": columns == _WINDOWS_PROMPTS,
                "rows": list(map(list, sitting)),
            }


def _rise(before: _Row, after: _Row) -> int:
    return (after.time > before.time) - (after.time < before.time) if before.time and after.time else 0


def _in_order(rows: list[_Row]) -> list[_Row]:
    if not all(row.time for row in rows):
        return rows
    ordered: list[_Row] = []
    for _, tie in groupby(sorted(rows, key=lambda row: row.time or 0), lambda row: row.time):
        tied = list(tie)
        # A prompt and its answer carry the same second, so sorting in a spreadsheet leaves them reversed.
        awaits_answer = ordered and ordered[-1].from_user
        ordered += tied[::-1] if tied[-1].from_user and not tied[0].from_user and not awaits_answer else tied
    return ordered


def _is_pause(before: _Row, row: _Row) -> bool:
    return bool(row.from_user and before.time and row.time and row.time - before.time > QUIET_SECONDS)


def _read(record: Json, _: Origin) -> Conversation:
    rows = [_Row(*row) for row in record["rows"]]
    messages = list(map(_message, rows))
    notices = [Notice("unread_time", row.printed_time) for row in rows if row.printed_time and not row.time]
    if any(row.time and not _NAMES_ZONE.search(row.printed_time) for row in rows):
        notices.append(Notice("guessed_zone", "UTC"))
    if not record["title"]:
        notices.append(Notice("guessed_grouping"))
    if record["prompts_only"]:
        notices.append(Notice("no_answer"))
    # The opening stays the same as a chat grows. Spreadsheets drop seconds, so only its minute counts.
    opening = f"{record['title']}\n{(rows[0].time or 0) // 60:.0f}\n{rows[0].text.strip()}"
    id_ = hashlib.blake2s(opening.encode(), digest_size=8).hexdigest()
    return assemble("copilot", id_, record["title"] or None, chain(messages), notices=notices)


def _message(row: _Row) -> Message:
    role: Role = "user" if row.from_user else "assistant"
    return Message(id_from((row.time or 0) // 60, role + row.text), role, [_part(row)], time=row.time)


def _part(row: _Row) -> Part:
    if not row.text.strip():
        # An empty prompt is an upload, which the export leaves out.
        return Gap(Notice("missing_file" if row.from_user else "no_answer"))
    if row.from_user:
        return Text(row.text)
    text = map_prose(row.text, lambda prose: _BLANK_LINES.sub("\n\n", _SUGGESTION.sub(r"\1", prose)))
    return Text(text.strip())


READER = Reader(
    "copilot", lambda row: _columns(row) is not None, _read, _group, syntax="csv", ids_from_opening=True
)
