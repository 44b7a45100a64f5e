"""Commands that stand for other LaTeX: the usual ones, and those that a formula defines for itself."""

import re
from typing import NamedTuple

from chatbinder.limits import FORMULA_CHARACTERS
from chatbinder.markup.math.scanner import Scanner, UnreadableError
from chatbinder.markup.math.vocabulary import MACROS
from chatbinder.patterns import regex

DEFINERS = ("newcommand", "renewcommand", "providecommand", "def", "DeclareMathOperator")
_PARAMETER = regex(r"(\\[a-zA-Z]++)?#([1-9])")


class _Macro(NamedTuple):
    template: str
    arguments: int
    # Of the first argument, where that is optional.
    default: str | None = None


class Macros:
    """Those of one formula."""

    def __init__(self) -> None:
        self.defined: dict[str, _Macro] = {}
        # A formula's own macros may repeat their arguments and each other, and so grow exponentially.
        self._room = FORMULA_CHARACTERS

    def define(self, definer: str, scanner: Scanner) -> None:
        star = "*" * scanner.skip("*")
        name = scanner.source().strip().removeprefix("\\")
        count = scanner.option() or "0"
        default = scanner.option()
        while scanner.skip("#"):
            count = scanner.take()
        template = scanner.source()
        if not re.fullmatch("[0-9]", count) or _highest_parameter(template) > int(count):
            raise UnreadableError
        if definer == "DeclareMathOperator":
            template = f"\\operatorname{star}{{{template}}}"
        self.defined[name] = _Macro(template, int(count), default)

    def expand(self, name: str, scanner: Scanner) -> str:
        """Takes a macro's arguments, and returns what it stands for."""
        macro = self.defined.get(name) or _Macro(MACROS[name], _highest_parameter(MACROS[name]))
        if name in ("tag", "smash"):
            scanner.skip("*")
            scanner.option()
        arguments = [] if macro.default is None else [scanner.option() or macro.default]
        arguments += [scanner.source() for _ in range(macro.arguments - len(arguments))]
        if name in self.defined:
            used = (arguments[int(number) - 1] for _, number in _PARAMETER.findall(macro.template))
            self._room -= len(macro.template) + sum(map(len, used))
            if self._room < 0:
                raise UnreadableError
        # The space keeps an argument's letters out of the command before it.
        return _PARAMETER.sub(
            lambda found: (f"{found[1]} " if found[1] else "") + arguments[int(found[2]) - 1], macro.template
        )


def _highest_parameter(template: str) -> int:
    return max((int(number) for _, number in _PARAMETER.findall(template)), default=0)
