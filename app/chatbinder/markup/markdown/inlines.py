"""Reading the inline content of one paragraph, heading or cell."""

import re
import string
from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

from chatbinder.markup.addresses import BARE_START, bare_address, is_path, linkable, may_hold_address
from chatbinder.markup.markdown.emphasis import OPERAND, Mark, pair, run_mark
from chatbinder.markup.markdown.formulas import formula_at
from chatbinder.markup.markdown.nesting import DisplayMath, LinkEdge, Piece, nested
from chatbinder.markup.markdown.references import (
    ENTITY,
    TARGET,
    References,
    entity_text,
    label_key,
    unescaped,
)
from chatbinder.markup.markdown.tags import TAGS
from chatbinder.markup.tree import Break, Code, Footnote, Inline, Math, Run, Styled
from chatbinder.patterns import regex

_SPECIALS = r"\n\\`*_~\[\]<&$"
_SPECIAL = regex(f"[{_SPECIALS}]")
_SIMPLE_SPAN = regex(
    rf"""(?<![{OPERAND})])\*\*(?=[^\W_])([^{_SPECIALS}]++)(?:(?<=\w)\*\*(?![{OPERAND}*])|(?<=\S)\*\*(?!\S))
       | (?<![\w)])\*(?=[^\W_])([^{_SPECIALS}]++)(?<=\w)\*(?![\w*])
       | `(?!\ )([^`\n]++)`(?!`)""",
    re.VERBOSE,
)
_SPECIAL_OR_ADDRESS = regex(rf"{_SPECIAL.pattern}|(?=[hw]){BARE_START}")
_RUN = regex(r"\*+|_+|~+|`+|\$+")
_TICKS = regex("`+")
_INDENT = regex(r"[ \t]*")
_PUNCTUATION = frozenset(string.punctuation)
_ENTITY = regex(ENTITY)
_ANGLED = regex(
    rf"""<(?: (?P<line>br\s?/?) | (?P<slash>/?)(?P<tag>{"|".join(TAGS)})
            | (?P<address>(?:https?://|mailto:)[^\s<>]++) | (?P<mail>[\w.+-]++@[\w-]++(?>\.[\w-]++)++)
            | (?P<mono>kbd|code)>(?P<code>[^<>\n]++)</(?P=mono)
            | img\s(?P<picture>[^<>]++) )>""",
    re.VERBOSE | re.IGNORECASE,
)
_ATTRIBUTE = regex(r"""\b(src|alt)=(?:"([^"]*)"|'([^']*)')""")
_LABEL = regex(r"\[((?>[^\[\]\\]|\\.){0,999}+)\]")
_CITATION = regex(r"\[([0-9]{1,4}(?>, ?[0-9]{1,4})*+)\]")
_NAME_END = regex("[A-Za-z0-9]")
_PYTHON_NAME = regex(r"__(?:init|main|name|file|str|repr|pycache|future|dict|[a-z]++(?=__(?:\(|\.py)))__")
_SENTENCE_END = regex(r"[.,;][ \t]*(?=\n|$)")
# Up to this length, "$$x$$" in the middle of a line is a symbol in a sentence, not a display.
_LONGEST_SYMBOL = 24
_CLOSE = LinkEdge(None)


class _Bracket(NamedTuple):
    start: int
    is_picture: bool
    # How many of each there were before it.
    pieces: int
    marks: int
    links: int


def read_inlines(text: str, references: References, displays: bool = False) -> list[Inline]:
    """With `displays`, the top level of the result may hold DisplayMath."""
    if not may_hold_address(text) and (simple := read_simple(text)) is not None:
        return simple
    return read_any(text, references, displays)


def read_simple(text: str) -> list[Inline] | None:
    """A short cut for most lines: words with unnested bold, italic and code. None for any other line."""
    nodes: list[Inline] = []
    at = 0
    while special := _SPECIAL.search(text, at):
        start = special.start()
        if not (span := _SIMPLE_SPAN.match(text, start)):
            return None
        if start > at:
            nodes.append(Run(text[at:start]))
        bold, italic, code = span.groups()
        nodes.append(Code(code) if code else Styled("bold" if bold else "italic", [Run(bold or italic)]))
        at = span.end()
    if at < len(text):
        nodes.append(Run(text[at:]))
    return nodes


def read_any(text: str, references: References, displays: bool = False) -> list[Inline]:
    special = _SPECIAL_OR_ADDRESS if may_hold_address(text) else _SPECIAL
    found = special.search(text)
    reader = _Reader(text, references, displays)
    pieces = reader.pieces
    at = 0
    while found:
        start = found.start()
        pieces.append(text[at:start])
        at = _RULES[text[start]](reader, start)
        found = special.search(text, at)
    pieces.append(text[at:])
    if reader.marks:
        pair(reader.marks)
    return nested(pieces)


class _Reader:
    """Each rule takes the place of its special character, adds pieces, and returns where to go on."""

    __slots__ = ("brackets", "displays", "links", "marks", "pieces", "references", "text", "ticks")

    def __init__(self, text: str, references: References, displays: bool) -> None:
        self.text = text
        self.references = references
        self.displays = displays
        self.pieces: list[Piece] = []
        self.marks: list[Mark] = []
        self.brackets: list[_Bracket] = []
        self.links = 0
        # Where the runs of backticks start, by their length.
        self.ticks: dict[int, list[int]] = {}

    def _literal(self, start: int, end: int) -> int:
        self.pieces.append(self.text[start:end])
        return end

    def _end_of(self, pattern: re.Pattern[str], start: int) -> int:
        found = pattern.match(self.text, start)
        return found.end() if found else start

    def _link(self, address: str, label: str) -> None:
        self.pieces += [LinkEdge(linkable(address)), label, _CLOSE]

    def newline(self, start: int) -> int:
        if isinstance(before := self.pieces[-1], str):
            self.pieces[-1] = before.rstrip(" \t")
        self.pieces.append(Break())
        return self._end_of(_INDENT, start + 1)

    def backslash(self, start: int) -> int:
        following = self.text[start + 1 : start + 2]
        if following in ("(", "[", "b") and (end := self._formula(start)):
            return end
        if following == "\n":
            return start + 1
        if following in _PUNCTUATION:
            return self._literal(start + 1, start + 2)
        return self._literal(start, start + 1)

    def dollar(self, start: int) -> int:
        return self._formula(start) or self._literal(start, self._end_of(_RUN, start))

    def _formula(self, start: int) -> int:
        text = self.text
        if not (formula := formula_at(text, start)):
            return 0
        tex, display, end = formula
        stop = _SENTENCE_END.match(text, end)
        if display and text[start] == "$" and end - start <= _LONGEST_SYMBOL and "\n" not in text[start:end]:
            ends_line = stop or text[end : end + 3].strip(" ")[:1] in ("", "\n")
            display = bool(ends_line) and text[max(0, start - 16) : start].rstrip(" ")[-1:] in ("", "\n", ":")
        if not (display and self.displays):
            self.pieces.append(Math(tex))
            return end
        # A full stop after a display would otherwise be a paragraph of its own.
        self.pieces.append(DisplayMath(tex + text[end] if stop else tex))
        return stop.end() if stop else end

    def backtick(self, start: int) -> int:
        if not self.ticks:
            for run in _TICKS.finditer(self.text):
                self.ticks.setdefault(len(run[0]), []).append(run.start())
        end = self._end_of(_TICKS, start)
        closers = self.ticks.get(end - start, [])
        index = bisect_left(closers, end)
        if index == len(closers):
            return self._literal(start, end)
        code = self.text[end : closers[index]].replace("\n", " ")
        is_padded = code[0] == code[-1] == " " and code.strip(" ")
        self.pieces.append(Code(code[1:-1] if is_padded else code))
        return closers[index] + end - start

    def emphasis(self, start: int) -> int:
        if name := _PYTHON_NAME.match(self.text, start):
            return self._literal(start, name.end())
        end = self._end_of(_RUN, start)
        if not (mark := run_mark(self.text, start, end)):
            return self._literal(start, end)
        self.pieces.append(mark)
        self.marks.append(mark)
        return end

    def ampersand(self, start: int) -> int:
        if not (entity := _ENTITY.match(self.text, start)):
            return self._literal(start, start + 1)
        self.pieces += [entity_text(entity[0]), ""]
        return entity.end()

    def angle(self, start: int) -> int:
        if not (found := _ANGLED.match(self.text, start)):
            return self._literal(start, start + 1)
        if found["line"]:
            self.pieces.append(Break())
            end = self._end_of(_INDENT, found.end())
            return end + self.text.startswith("\n", end)
        if found["tag"]:
            mark = Mark(found["tag"].lower(), found[0], not found["slash"], bool(found["slash"]))
            self.pieces.append(mark)
            self.marks.append(mark)
        elif found["code"]:
            self.pieces.append(Code(_ENTITY.sub(lambda entity: entity_text(entity[0]), found["code"])))
        elif found["picture"]:
            values = {name: unescaped(one or other) for name, one, other in _ATTRIBUTE.findall(found[0])}
            if not linkable(values.get("src", "")):
                return self._literal(start, start + 1)
            self._link(values["src"], " ".join((values.get("alt") or values["src"]).split()))
        else:
            self._link(found["address"] or f"mailto:{found['mail']}", found[0][1:-1])
        return found.end()

    def address(self, start: int) -> int:
        written = bare_address(self.text, start)
        address = written.replace("\\", "")
        self._link(address, address)
        return start + len(written)

    def opening_bracket(self, start: int) -> int:
        before = self.pieces[-1]
        is_picture = isinstance(before, str) and before.endswith("!")
        if is_picture:
            self.pieces[-1] = str(before)[:-1]
        self.brackets.append(_Bracket(start, is_picture, len(self.pieces), len(self.marks), self.links))
        self.pieces.append("![" if is_picture else "[")
        return start + 1

    def closing_bracket(self, start: int) -> int:
        if not self.brackets:
            return self._literal(start, start + 1)
        bracket = self.brackets.pop()
        # CommonMark: of links written one inside another, the inner one counts.
        may_link = bracket.is_picture or bracket.links == self.links
        return (
            (may_link and self._inline_link(bracket, start))
            or self._citation(bracket, start)
            or (may_link and self._defined(bracket, start))
            or self._literal(start, start + 1)
        )

    def _inline_link(self, bracket: _Bracket, start: int) -> int:
        if not (target := TARGET.match(self.text, start + 1)):
            return 0
        address = unescaped(target["angled"] or target["bare"] or "")
        # "handlers[name](event)" is not a link, and must not lose its argument.
        if address and not any(character in address for character in ":/.#"):
            return 0
        follows_name = bracket.start and _NAME_END.match(self.text, bracket.start - 1)
        if follows_name and ":" not in address:
            return 0
        self._enclose(bracket, start, address)
        return target.end()

    def _enclose(self, bracket: _Bracket, start: int, address: str) -> None:
        pair(self.marks[bracket.marks :])
        del self.marks[bracket.marks :]
        self.pieces[bracket.pieces] = LinkEdge(linkable(address))
        if start == bracket.start + 1:
            self.pieces.append(re.split("[;,]", address)[0] if address.startswith("data:") else address)
        self.pieces.append(_CLOSE)
        # No document can link to a file on the speaker's machine, so it says which was meant.
        is_file = is_path(address) and not (linkable(address) or address.startswith("#"))
        label = self.text[bracket.start + 1 : start]
        if is_file and label and address not in label:
            self.pieces.append(f" ({address})")
        self.links += not bracket.is_picture

    def _replace(self, bracket: _Bracket) -> None:
        """Takes back the pieces of a bracket whose content is only a label."""
        self.pieces[bracket.pieces :] = ["!" if bracket.is_picture else ""]
        del self.marks[bracket.marks :]

    def _citation(self, bracket: _Bracket, start: int) -> int:
        sources = self.references.sources
        if not sources or not (found := _CITATION.fullmatch(self.text, bracket.start, start + 1)):
            return 0
        numbers = [int(number) for number in found[1].split(",")]
        if not all(1 <= number <= len(sources) for number in numbers):
            return 0
        self._replace(bracket)
        for index, number in enumerate(numbers):
            address = sources[number - 1].url
            label = f"{'' if index else '['}{number}{']' if index == len(numbers) - 1 else ''}"
            self.pieces.append(", " if index else "")
            is_linked = address[:4].lower() == "http" and self.references.allowance.take(address)
            self._link(address if is_linked else "", label)
        return start + 1

    def _defined(self, bracket: _Bracket, start: int) -> int:
        references = self.references
        if not (references.links or references.notes):
            return 0
        own = _LABEL.fullmatch(self.text, bracket.start, start + 1)
        key = label_key(own[1]) if own else ""
        end = start + 1
        if key in references.notes:
            self._replace(bracket)
            self.pieces.append(Footnote(references.notes[key]))
        elif key.isdigit() and key in references.links:
            if not self._may_repeat(key):
                return 0
            self._replace(bracket)
            self._link(references.links[key], f"[{key}]")
        else:
            if second := _LABEL.match(self.text, end):
                key, end = label_key(second[1]) or key, second.end()
            if key not in references.links or not self._may_repeat(key):
                return 0
            self._enclose(bracket, start, references.links[key])
        references.used.add(key)
        return end

    def _may_repeat(self, key: str) -> bool:
        if not (allowed := self.references.allowance.take(self.references.links[key])):
            self.references.refused.add(key)
        return allowed


_RULES: dict[str, Callable[[_Reader, int], int]] = {
    "\n": _Reader.newline,
    "\\": _Reader.backslash,
    "$": _Reader.dollar,
    "`": _Reader.backtick,
    "&": _Reader.ampersand,
    "<": _Reader.angle,
    "[": _Reader.opening_bracket,
    "]": _Reader.closing_bracket,
    **dict.fromkeys("*_~", _Reader.emphasis),
    **dict.fromkeys("hw", _Reader.address),
}
