"""The rows of a CSV file, however a spreadsheet saved it."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import NamedTuple

from chatbinder import limits
from chatbinder.files import File
from chatbinder.intake.dates import Order, read_printed
from chatbinder.intake.streams import Status, Value, chunks_of
from chatbinder.patterns import regex

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 30
_HEAD_BYTES = 16_384
_TIME_COLUMN = regex(r"time|timestamp|createdat")
# A download that stops inside a character leaves a file that is no longer UTF-8.
_CUT_CHARACTER = regex(rb"(?:[\xc2-\xf4]|[\xe0-\xf4][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})\Z")
_END = "\x1a"
_ISO = regex(r"\d{4}-\d\d-\d\d")
# A cell that lost its date format shows days since the spreadsheet's epoch; five digits reach 2173.
_SERIAL = regex(r"\d{5}(?:[.,]\d+)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)

HeaderTest = Callable[[dict[str, str]], bool]


class _Header(NamedTuple):
    names: list[str]
    position: int
    separator: str
    # A space follows each separator.
    padded: bool


def header_of(file: File, is_header: HeaderTest) -> list[str]:
    """The column names, or none. Headers are ASCII, so this spares decoding files that are not wanted."""
    head = next(chunks_of(file, Status(), _HEAD_BYTES), b"")
    header = _find_header(head.replace(b"\0", b"").decode("ascii", "ignore"), is_header)
    return header.names if header else []


def csv_rows(file: File, status: Status, is_header: HeaderTest) -> Iterator[Value]:
    """Rows keyed by lower-case header, with times in ISO 8601 wherever they can be read."""
    if file.size > limits.CONVERSATION_BYTES:
        status.faults["too_large"] += 1
        return
    data = b"".join(chunks_of(file, status))
    if cut := _CUT_CHARACTER.search(data, max(0, len(data) - 3)):
        data = data[: cut.start()]
        status.faults["truncated"] += 1
    text = _decoded(data, status).removeprefix("\ufeff")
    if text.startswith("```"):
        text = text.rstrip().removesuffix("```")
    header = _find_header(text[:_HEAD_BYTES], is_header)
    if header is None:
        status.faults["truncated"] += 1
        return
    rows = list(_rows(text, header, status))
    for name in filter(_TIME_COLUMN.fullmatch, header.names):
        _respell_times(rows, name, status)
    for row in rows:
        yield row, None


def _decoded(data: bytes, status: Status) -> str:
    try:
        # A short text in valid Unicode is too often guessed to be something else.
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

    guess = from_bytes(data, threshold=1).best()
    if guess and not guess.encoding.startswith("utf"):
        status.faults["guessed_encoding"] += 1
        status.quotes["guessed_encoding"] = guess.encoding
    return str(guess or "")


def _name(cell: str) -> str:
    return cell.strip(" \t\u00a0\ufeff\"'").lower()


def _read(text: str, separator: str, padded: bool = False) -> Iterator[list[str]]:
    csv.field_size_limit(limits.CONVERSATION_BYTES)
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=padded)


def _find_header(head: str, is_header: HeaderTest) -> _Header | None:
    for separator in _SEPARATORS:
        rows = (row for row in enumerate(_read(head, separator)) if any(row[1]))
        for position, row in islice(rows, _ROWS_ABOVE_HEADER):
            names = [_name(cell) for cell in row]
            if len(names) > 1 and is_header(dict.fromkeys(names, "")):
                return _Header(names, position, separator, all(cell.startswith(" ") for cell in row[1:]))
    return None


def _rows(text: str, header: _Header, status: Status) -> Iterator[dict[str, str]]:
    # The reader closes an open quote at the end without a word. A last row of our own shows whether it did.
    table = _read(f"{text}\n{_END}", header.separator, header.padded)
    rows = list(islice(table, header.position + 1, None))
    names = header.names
    width = max(index for index, name in enumerate(names, 1) if name)
    if rows.pop() != [_END]:
        status.faults["truncated"] += 1
    elif rows and 0 < len(rows[-1]) < width and not text.endswith(("\n", "\r")):
        status.faults["truncated"] += 1
        rows.pop()
    for row in rows:
        filled = sum(bool(cell.strip(f"{_END} \t\u00a0")) for cell in row)
        if filled == 1:
            status.faults["skipped_lines"] += 1
        elif filled and [_name(cell[:40]) for cell in row] != names:
            if any(row[width:]):
                # A separator left unquoted in the last column spills into further cells.
                row[width - 1] = header.separator.join(row[width - 1 :])
            yield {name: cell for name, cell in zip(names, [*row, *[""] * width], strict=False) if name}


def _respell_times(rows: list[dict[str, str]], column: str, status: Status) -> None:
    spellings = {row[column].strip() for row in rows}
    printed = {text: date for text in spellings if not _is_iso(text) and (date := read_printed(text))}
    # 25/03/2026 anywhere in the column settles 03/04/2026. Microsoft's own spelling has an offset.
    orders = {date.order for text, date in printed.items() if _is_numeric(text)} - {None}
    if not orders and all(date.offset is not None for date in printed.values()):
        orders = {"month"}
    order: Order | None = orders.pop() if len(orders) == 1 else None
    for row in rows:
        text = row[column] = row[column].strip()
        if _SERIAL.fullmatch(text):
            seconds = round(float(text.replace(",", ".")) * 86_400)
            row[column] = (_SPREADSHEET_EPOCH + timedelta(seconds=seconds)).replace(tzinfo=None).isoformat()
        elif date := printed.get(text):
            if moment := date.moment(order):
                row[column] = (moment.replace(tzinfo=None) if date.offset is None else moment).isoformat()
            elif date.order is None:
                status.faults["ambiguous_dates"] += 1
                status.quotes.setdefault("ambiguous_dates", text)
                row[column] = ""


def _is_iso(text: str) -> bool:
    try:
        return bool(_ISO.match(text) and datetime.fromisoformat(text))
    except ValueError:
        return False


def _is_numeric(text: str) -> bool:
    return bool(re.match(r"\d\d?[/.-]\s?\d", text))
