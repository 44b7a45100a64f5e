"""Cutting LaTeX into commands, numbers and characters."""

import re

from chatbinder.patterns import regex

_NUMBER = r"[0-9]+(?:(?:\.|\{,\})[0-9]+|,[0-9]{3}(?![0-9]))*"
# A percent sign is kept unless it ends a line: models write "50%" far more often than a comment.
_TOKEN = regex(rf"(?>\s|%\n)*+(\\[a-zA-Z]+|\\.|{_NUMBER}|:=|.|)", re.DOTALL)
_BRACE = regex(r"\\.|[{}]", re.DOTALL)
_LENGTH = regex(r"\s*([-+]?(?:\d{1,4}(?:\.\d*)?|\.\d+))\s*(em|ex|mu|pt|px|mm|cm|in)")
_ROW_GAP = regex(rf"\*?(?:\[{_LENGTH.pattern}\s*\])?")
_PLACEMENT = regex(r"(?<=\})\[[tbclr]\]")
_EMS = {"em": 1, "ex": 0.43, "mu": 1 / 18, "pt": 0.1, "px": 0.075, "mm": 0.285, "cm": 2.85, "in": 7.2}
_WIDEST_SPACE = 20


class UnreadableError(Exception):
    """The formula is malformed, too deep, or has a command that we do not know."""


class Scanner:
    """`token` is the next token, and is empty at the end."""

    def __init__(self, tex: str) -> None:
        self._tex = tex
        self._move(0)

    def _move(self, at: int) -> None:
        found = _TOKEN.match(self._tex, at)
        assert found
        self.token = found[1]
        self._start, self._end = found.span(1)

    def take(self) -> str:
        token = self.token
        if not token:
            raise UnreadableError
        self._move(self._end)
        return token

    def skip(self, token: str) -> bool:
        """Takes the next token if it is this one."""
        if self.token != token:
            return False
        self._move(self._end)
        return True

    def expect(self, token: str) -> None:
        if not self.skip(token):
            raise UnreadableError

    def split_number(self) -> None:
        """Makes the next token one digit, as an argument without braces is: "\\frac12"."""
        if self.token[:1].isdigit():
            self.token, self._end = self.token[0], self._start + 1

    def skip_row_end(self) -> bool:
        """Takes a "\\\\" with its optional gap. Other brackets after it are content: "\\\\ [0, 1]"."""
        if self.token not in ("\\\\", "\\cr", "\\newline"):
            return False
        gap = _ROW_GAP.match(self._tex, self._end)
        assert gap
        self._move(gap.end())
        return True

    def skip_placement(self) -> None:
        """Takes an option, such as "[t]", that directly follows an environment's name."""
        if found := _PLACEMENT.match(self._tex, self._start):
            self._move(found.end())

    def source(self) -> str:
        """The source of the next argument, without its braces."""
        if self.token != "{":
            self.split_number()
            return self.take()
        start = self._end
        end = closing_brace(self._tex, start)
        self._move(end + 1)
        return self._tex[start:end]

    def option(self) -> str | None:
        """The source of an argument in square brackets, if one is next."""
        return self._enclosed("]") if self.token == "[" else None

    def verbatim(self) -> str:
        """What stands between the next character and its repeat, as after "\\verb"."""
        return self._enclosed(self.token)

    def _enclosed(self, closer: str) -> str:
        start, end = self._end, self._tex.find(closer, self._end)
        if len(closer) != 1 or end < 0:
            raise UnreadableError
        self._move(end + 1)
        return self._tex[start:end]

    def length(self) -> float:
        """A length, bare or in braces, in em."""
        self.skip("*")
        braced = self.skip("{")
        found = _LENGTH.match(self._tex, self._start)
        if not found:
            raise UnreadableError
        self._move(found.end())
        if braced:
            self.expect("}")
        return max(-1, min(_WIDEST_SPACE, float(found[1]) * _EMS[found[2]]))


def closing_brace(tex: str, start: int) -> int:
    """Where the group whose content begins at `start` closes."""
    depth = 1
    for found in _BRACE.finditer(tex, start):
        depth += (found[0] == "{") - (found[0] == "}")
        if not depth:
            return found.start()
    raise UnreadableError
