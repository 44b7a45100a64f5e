"""The rows of a CSV file, however a spreadsheet saved it."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice

from chatbinder import limits
from chatbinder.intake.dates import Order, read_printed
from chatbinder.intake.streams import Trail, Value, chunks_of
from chatbinder.model import File

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 30
_HEAD_BYTES = 16_384
_TIME_COLUMN = re.compile(r"time|timestamp|createdat")
# A download that stops inside a character leaves a file that is no longer UTF-8.
_CUT_CHARACTER = re.compile(rb"(?:[\xc2-\xf4]|[\xe0-\xf4][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})\Z")
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
# A cell that lost its date format shows days since the spreadsheet's epoch; five digits reach 2173.
_SERIAL = re.compile(r"\d{5}(?:[.,]\d+)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)

HeaderTest = Callable[[dict[str, str]], bool]


def has_header(file: File, is_header: HeaderTest) -> bool:
    """A quick look that spares decoding other files. Headers are ASCII, so any encoding shows them."""
    head = next(chunks_of(file, Trail()), b"")[:_HEAD_BYTES]
    return _find_header(head.replace(b"\0", b"").decode("ascii", "ignore"), is_header) is not None


def csv_rows(file: File, trail: Trail, is_header: HeaderTest) -> Iterator[Value]:
    """Rows keyed by lower-case header, with times in ISO 8601 wherever they can be read."""
    from charset_normalizer import from_bytes

    if file.size > limits.CONVERSATION_BYTES:
        trail.faults["too_large"] += 1
        return
    data = b"".join(chunks_of(file, trail))
    if cut := _CUT_CHARACTER.search(data, max(0, len(data) - 3)):
        data = data[: cut.start()]
        trail.faults["truncated"] += 1
    decoded = from_bytes(data, threshold=1).best()
    if decoded and not decoded.encoding.startswith(("utf", "ascii")):
        trail.faults["guessed_encoding"] += 1
        trail.quotes["guessed_encoding"] = decoded.encoding
    text = str(decoded or "").removeprefix("\ufeff")
    header = _find_header(text[:_HEAD_BYTES], is_header)
    if header is None:
        trail.faults["truncated"] += 1
        return
    separator, position, names = header
    rows = list(_rows(text, separator, position, names, trail))
    for name in filter(_TIME_COLUMN.fullmatch, names):
        _respell_times(rows, name, trail)
    for row in rows:
        yield row, None


def _name(cell: str) -> str:
    return cell.strip(" \t\u00a0\ufeff\"'").lower()


def _read(text: str, separator: str) -> Iterator[list[str]]:
    csv.field_size_limit(limits.CONVERSATION_BYTES)
    return csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=_is_padded(text, separator)
    )


def _is_padded(text: str, separator: str) -> bool:
    return f'{separator} "' in text[:_HEAD_BYTES] and f'{separator}"' not in text[:_HEAD_BYTES]


def _find_header(head: str, is_header: HeaderTest) -> tuple[str, int, list[str]] | None:
    for separator in _SEPARATORS:
        rows = (row for row in enumerate(_read(head, separator)) if any(row[1]))
        for position, row in islice(rows, _ROWS_ABOVE_HEADER):
            names = [_name(cell) for cell in row]
            if len(names) > 1 and is_header(dict.fromkeys(names, "")):
                return separator, position, names
    return None


def _rows(
    text: str, separator: str, position: int, names: list[str], trail: Trail
) -> Iterator[dict[str, str]]:
    # The reader closes an open quote at the end without a word. A last row of our own shows whether it did.
    rows = list(islice(_read(text + "\n\x1a", separator), position + 1, None))
    is_cut = rows.pop() != ["\x1a"]
    width = max(index for index, name in enumerate(names, 1) if name)
    if rows and not is_cut and len(rows[-1]) < width and not text.endswith(("\n", "\r")):
        is_cut = bool(rows.pop())
    if is_cut:
        trail.faults["truncated"] += 1
    for row in rows:
        filled = sum(bool(cell.strip("\x1a \t\u00a0")) for cell in row)
        if filled == 1:
            trail.faults["skipped_lines"] += 1
        elif filled and (len(row[0]) > len(names[0]) + 4 or [_name(cell) for cell in row] != names):
            # A separator left unquoted in the last column spills into further cells.
            last = separator.join(row[width - 1 :]).rstrip(separator) if len(row) > width else None
            cells = (
                [*row, *[""] * width] if last is None or not any(row[width:]) else [*row[: width - 1], last]
            )
            yield {name: cell for name, cell in zip(names, cells, strict=False) if name}


def _respell_times(rows: list[dict[str, str]], column: str, trail: Trail) -> None:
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
                trail.faults["ambiguous_dates"] += 1
                trail.quotes.setdefault("ambiguous_dates", text)
                row[column] = ""


def _is_iso(text: str) -> bool:
    try:
        return bool(_ISO.match(text) and datetime.fromisoformat(text))
    except ValueError:
        return False


def _is_numeric(text: str) -> bool:
    return bool(re.match(r"\d\d?[/.-]\s?\d", text))
