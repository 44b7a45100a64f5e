"""The one rule for where fenced code starts and ends, for all that cannot afford the parser.

A fence opens at three or more backticks or tildes. It closes at a line of at least as many and nothing else,
in the same quote and at most three columns deeper. Dialects differ only in what may stand before the marks.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

from chatbinder.patterns import regex

LIST_MARKER = r"(?:[-*+]|\d{1,9}[.)])"

_MARKS = regex(r"(```+|~~~+)([^\n]*)")
# A pattern that starts with fixed characters is found many times as fast.
_BACKTICKS = regex(r"(````*)([^\n]*)")
_NAME = regex(r"[\w+#.-]*+[ \t]*")
_NOT_INDENT = regex(r"[^\s>]")


class Dialect(NamedTuple):
    lead: re.Pattern[str]
    # People also open a fence at the end of a sentence, and close one at the end of the last line of code or
    # at any depth. One that they never close is text.
    is_typed: bool = False


MARKDOWN = Dialect(re.compile(rf"(?>[ \t>]|{LIST_MARKER}[ \t])*+"))
WIDGET = Dialect(re.compile(r"[ \t]*"))
TYPED = Dialect(WIDGET.lead, is_typed=True)


@dataclass(slots=True)
class Fence:
    """A fenced block, from the start of its opening line to the end of its last."""

    start: int
    end: int
    # The opening line in its three parts.
    lead: str
    marks: str
    info: str
    # What stands before the closing marks, or None if there are none.
    closing_lead: str | None

    @property
    def indent(self) -> str:
        """What the block's other lines should start with."""
        return self.lead and _NOT_INDENT.sub(" ", self.lead)


def may_hold_fence(text: str) -> bool:
    # Looking for one character is many times as fast as looking for three.
    return ("`" in text and "```" in text) or ("~" in text and "~~~" in text)


def fences(text: str, dialect: Dialect = MARKDOWN) -> list[Fence]:
    """In order. One left open runs to the end of its quote, or of the text."""
    if not may_hold_fence(text):
        return []
    lines = _marked_lines(text)
    found: list[Fence] = []
    # A search that has failed is not tried again, which keeps this linear.
    unclosed: set[tuple[str, bool]] = set()
    at = 0
    for index, fence in enumerate(lines):
        if fence.start < at or not _opens(fence, dialect):
            continue
        end = _end_of_quote(text, fence) if ">" in fence.lead and not dialect.is_typed else len(text)
        closer = None
        for any_depth in (False, True) if dialect.is_typed else (False,):
            if not closer and (search := (fence.marks[0], any_depth)) not in unclosed:
                closer = _closer(lines, index, end, dialect, any_depth)
                if not closer and dialect.is_typed:
                    unclosed.add(search)
        if closer or not dialect.is_typed:
            at = fence.end = closer.end if closer else end
            fence.closing_lead = closer.lead if closer else None
            found.append(fence)
    return found


def _marked_lines(text: str) -> list[Fence]:
    lines = []
    for line in (_MARKS if "~" in text else _BACKTICKS).finditer(text):
        start = text.rfind("\n", 0, line.start()) + 1
        lines.append(Fence(start, line.end(), text[start : line.start()], line[1], line[2], None))
    return lines


def _opens(line: Fence, dialect: Dialect) -> bool:
    if line.marks[0] == "`" and "`" in line.info:
        return False
    if not line.lead or dialect.lead.fullmatch(line.lead):
        return True
    return dialect.is_typed and _may_end_words(line) and bool(_NAME.fullmatch(line.info))


def _may_end_words(line: Fence) -> bool:
    return line.marks[0] == "`" and "`" not in line.lead


def _closer(lines: list[Fence], index: int, end: int, dialect: Dialect, any_depth: bool) -> Fence | None:
    opener = lines[index]
    for later in range(index + 1, len(lines)):
        line = lines[later]
        if line.start > end:
            break
        if not line.marks.startswith(opener.marks) or line.info.strip(" \t\r"):
            continue
        if dialect.is_typed and line.lead.strip(" \t"):
            if _may_end_words(line):
                return line
        elif (
            not line.lead.strip(" \t>")
            and (dialect.is_typed or line.lead.count(">") == opener.lead.count(">"))
            and (any_depth or len(line.lead.expandtabs(4)) <= len(opener.lead.expandtabs(4)) + 3)
        ):
            return line
    return None


def _end_of_quote(text: str, fence: Fence) -> int:
    outside = re.compile(rf"\n(?!(?:[ \t]*+>){{{fence.lead.count('>')}}})").search(text, fence.end)
    return outside.start() if outside else len(text)
