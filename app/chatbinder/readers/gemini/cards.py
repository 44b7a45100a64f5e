"""Activities from the HTML form of the log, where each is a card and its date is printed for people."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import unquote

from chatbinder.intake.dates import Order, Printed, looks_printed, read_printed
from chatbinder.patterns import regex
from chatbinder.readers.gemini.activity import BRAND, Activity, chat_ids
from chatbinder.readers.reader import Json
from chatbinder.readers.shared.fields import as_str
from chatbinder.readers.shared.html_tokens import Tag, tokens
from chatbinder.readers.shared.stretches import unix_lines

_CELL = regex(r"<div\s+class\s*=\s*[\"']?content-cell\b([^<>]*)>", re.I)
_LINE_TAGS = ("br", "a", "b", "i", "span", "wbr")
_CELL_END = regex(r"</div>\s*\Z", re.I)
_LAYOUT_BLANKS = regex(r"\A[ \t]*\n\s*")
_COUNT = regex(r"\D{0,30}\d{1,3}\D{0,40}")
_GENERATED = regex(r"\d+ generated (?:image|video)s?\.")
_STORED_PICTURE = regex(r"""\ssrc=["']?(?!https?:|image_agent_tag_)[^\s"'>]""")
# Labels that name several zones, with the one that has the most people. CST in a Chinese date is China's.
_LIKELIEST = {"CST": -6, "IST": 5.5, "AST": -4}
_CHINA = 8


@dataclass(slots=True)
class _Line:
    text: list[str] = field(default_factory=list)
    address: str = ""
    end: int = 0

    def __str__(self) -> str:
        text = _LAYOUT_BLANKS.sub("", "".join(self.text))
        return text.rstrip() if "\n" in text[len(text.rstrip()) :] else text


def is_gemini(value: Json) -> bool:
    return bool(BRAND.search(as_str(value.get("header"))))


def activities(values: Iterator[Json]) -> list[Activity]:
    stamped = [_activity(as_str(value.get("card"))) for value in values if is_gemini(value)]
    dates = [read_printed(activity.unread_time) for activity in stamped]
    # Of the languages that print months as numbers, nearly all put the day first.
    order: Order = "month" if any(date and date.order == "month" for date in dates) else "day"
    for activity, date in zip(stamped, dates, strict=True):
        if date:
            _set_time(activity, date, order)
    return stamped


def _set_time(activity: Activity, date: Printed, order: Order) -> None:
    moment = date.moment(order)
    if moment is None:
        return
    activity.clock = moment.timestamp()
    if date.offset is None:
        if date.zone not in _LIKELIEST:
            return
        hours = _CHINA if "年" in activity.unread_time and date.zone == "CST" else _LIKELIEST[date.zone]
        activity.clock -= hours * 3600
        activity.guessed_zone = f"{date.zone} = GMT{hours:+g}".replace(".5", ":30")
    activity.time, activity.unread_time = activity.clock, ""


def _activity(card: str) -> Activity:
    _, *pieces = _CELL.split(unix_lines(card))
    cells = list(zip(pieces[::2], pieces[1::2], strict=True))
    body = _CELL_END.sub("", cells[0][1]) if cells else ""
    lines, answer_start = _leading_lines(body)
    # A prompt can quote a date, so the stamp is the last line that is wholly one.
    stamp = next((at for at in reversed(range(len(lines))) if looks_printed(str(lines[at]).strip())), None)
    printed = ""
    if stamp is not None:
        printed, answer_start, lines = str(lines[stamp]).strip(), lines[stamp].end, lines[:stamp]
    answer = body[answer_start:]
    has_answer = any(
        token.name == "img" if isinstance(token, Tag) else token.strip() for token in tokens(answer)
    )
    # Only in a language whose wording is unknown is a line taken for the count of pictures by its place.
    counts_pictures = bool(_STORED_PICTURE.search(answer)) and not body.lstrip().startswith("Prompted")
    subtitles = _take_subtitles(lines, counts_pictures)
    # The links in an answer may name other chats, so only the footer's count.
    footer = [cell for classes, cell in cells[1:] if "caption" in classes]
    beside = [tag for classes, cell in cells[1:] if "caption" not in classes for tag in tokens(cell)]
    return Activity(
        title="\n".join(map(str, lines)),
        time=None,
        clock=0,
        subtitles=subtitles,
        answers=[answer] if has_answer else [],
        chats=chat_ids(footer),
        previews=[unquote(tag.get("src")) for tag in beside if isinstance(tag, Tag) and tag.name == "img"],
        unread_time=printed,
    )


def _leading_lines(body: str) -> tuple[list[_Line], int]:
    """The lines before the first block element, and where that element starts."""
    lines = [_Line()]
    start = len(body)
    for token in tokens(body):
        if isinstance(token, str):
            lines[-1].text.append(token)
        elif token.name not in _LINE_TAGS:
            start = token.start
            break
        elif token.name == "br":
            lines[-1].end = token.end
            lines.append(_Line())
        elif token.name == "a" and not token.closes:
            lines[-1].address = token.get("href")
    lines[-1].end = start
    return lines, start


def _take_subtitles(lines: list[_Line], count_expected: bool) -> list[tuple[str, str]]:
    """Removes the lines that follow the prompt. Their wording is translated, so links and place decide."""
    subtitles = []
    while len(lines) > 1:
        text, address = str(lines[-1]), lines[-1].address
        is_web = address.startswith(("http:", "https:"))
        if address and address not in text if is_web else address:
            subtitles.append((text, address if is_web else unquote(address)))
            count_expected = count_expected or not is_web
        elif _GENERATED.fullmatch(text) or (count_expected and _COUNT.fullmatch(text) and text[-1] in ".。"):
            count_expected = False
        else:
            break
        lines.pop()
    return subtitles[::-1]
