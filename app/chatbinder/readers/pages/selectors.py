"""The part of CSS in which sites are described.

A step is `tag.class[name][name=value]`, with `^=`, `$=` and `*=` too. Steps are joined by a space, ` > ` or
` + `, and alternatives by commas. A class needs no escapes (`.group/query`), and a value no quotes.
"""

import operator
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from chatbinder.patterns import regex
from chatbinder.readers.pages.dom import Element

_PIECE = regex(r"\[([\w-]+)(?:([$^*]?=)([^\]]*))?\]|[^.\[]+|\.[^.\[]+")
_TESTS: dict[str, Callable[[str, str], bool]] = {
    "=": operator.eq,
    "^=": str.startswith,
    "$=": str.endswith,
    "*=": operator.contains,
}


class _Step(NamedTuple):
    keys: tuple[str, ...]
    tests: tuple[tuple[str, Callable[[str, str], bool], str], ...]
    # How the element relates to that of the step before: ">", "+" or " ".
    relation: str
    earlier: "_Step | None"

    def fits(self, element: Element) -> bool:
        if not element.keys.issuperset(self.keys):
            return False
        if not all(test(element.get(name), value) for name, test, value in self.tests):
            return False
        if self.earlier is None:
            return True
        if self.relation == " ":
            return any(map(self.earlier.fits, element.ancestors()))
        other = element.parent if self.relation == ">" else element.before
        return other is not None and self.earlier.fits(other)


def _last_step(alternative: str) -> _Step:
    step, relation = None, " "
    for word in alternative.split():
        if word in (">", "+"):
            relation = word
            continue
        pieces = list(_PIECE.finditer(word))
        keys = tuple("[" + piece[1] if piece[1] else piece[0] for piece in pieces)
        tests = tuple((piece[1], _TESTS[piece[2]], piece[3]) for piece in pieces if piece[2])
        step, relation = _Step(keys, tests, relation, step), " "
    assert step is not None
    return step


class Selector:
    def __init__(self, source: str = "") -> None:
        self.source = source
        self._steps = [_last_step(each) for each in source.split(",") if each.strip()]
        # An element with none of these is turned away in one step.
        self._keys = frozenset(step.keys[-1] for step in self._steps)

    def __call__(self, element: Element) -> bool:
        return not self._keys.isdisjoint(element.keys) and any(step.fits(element) for step in self._steps)

    def __or__(self, other: "Selector") -> "Selector":
        return Selector(f"{self.source},{other.source}")

    def within(self, root: Element) -> Iterator[Element]:
        """The outermost matches, in order. `root` itself may be the only one."""
        stack = [root]
        while stack:
            if self(element := stack.pop()):
                yield element
            else:
                stack += reversed(element.elements())

    def first(self, root: Element) -> Element | None:
        return next(self.within(root), None)

    def among(self, elements: Iterable[Element]) -> list[Element]:
        return [element for element in elements if not self._keys.isdisjoint(element.keys) and self(element)]
