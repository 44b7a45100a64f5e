"""Substitution by regular expressions from an export, within an allowance of work.

`re` can backtrack for years, and nothing can interrupt it in a browser. So `re` parses the pattern and tests
single characters, while every choice is made here, where the steps are counted.
"""

import re
import warnings
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from chatbinder.patterns import regex

# The standard library has no public parse tree.
_parser = import_module("re._parser")
_compiler = import_module("re._compiler")

# A step is one instruction, or this many characters scanned or copied by `re` and `str`.
_CHARACTERS_PER_STEP = 100
_STEPS_AT_FIRST = 3_000_000
_STEPS_ADDED_PER_EDIT = 2_000
_MOST_STEPS_PER_EDIT = 750_000
_STEPS_FOR_ANY_TEXT = 50_000
_STEPS_PER_CHARACTER = 50
_STEPS_PER_COMPILED_TEST = 100
_LONGEST_PATTERN = 50_000
_MOST_SLOTS = 100
_ONE_CHARACTER = ("ANY", "IN", "LITERAL", "NOT_LITERAL")
_GROUP_REFERENCE = regex(r"\\(?:([1-9])|g<(\w{1,30})>)")

Instruction = tuple[Any, ...]
# Where each group starts and ends, then where each loop's current round began.
Slots = tuple[int, ...]


class _RefusedError(Exception):
    """The pattern costs too much, or uses a construct that is not supported."""


class Substituter:
    """Applies one conversation's patterns. They share an allowance, so many slow ones cost no more."""

    def __init__(self) -> None:
        self._allowance = _STEPS_AT_FIRST

    def substitute(self, text: str, pattern: str, replacement: str, every: bool) -> str | None:
        """Like `re.sub` with DOTALL; None if the pattern is invalid, too slow or matches nothing.

        A backslash in `replacement` stays, unless it refers to a group that the pattern has.
        """
        self._allowance += _STEPS_ADDED_PER_EDIT
        granted = min(
            self._allowance, _MOST_STEPS_PER_EDIT, _STEPS_FOR_ANY_TEXT + _STEPS_PER_CHARACTER * len(text)
        )
        machine = _Machine(text, granted)
        try:
            machine.load(pattern)
            return machine.substitute(replacement, every)
        except (_RefusedError, re.error, RecursionError, OverflowError, ValueError):
            return None
        finally:
            self._allowance -= granted - max(machine.steps_left, 0)


class _Machine:
    """A backtracking matcher for one pattern and one text."""

    def __init__(self, text: str, steps: int) -> None:
        self.steps_left = steps
        self._text = text
        self._slots = 0
        self._groups: dict[str, int] = {}
        self._program: list[Instruction] = []

    def _spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise _RefusedError

    def load(self, pattern: str) -> None:
        if len(pattern) > _LONGEST_PATTERN or pattern.count("(") - pattern.count("\\(") > _MOST_SLOTS:
            raise _RefusedError
        with warnings.catch_warnings(action="ignore"):
            tree = _parser.parse(pattern, re.DOTALL)
        self._slots = 2 * tree.state.groups
        self._groups = {str(number): number for number in range(tree.state.groups)} | tree.state.groupdict
        self._program = [*self._compile(tree, tree.state.flags), ("save", 1)]
        if self._slots > _MOST_SLOTS:
            raise _RefusedError

    def _compile(self, tree: Any, flags: int) -> list[Instruction]:
        """Jumps are relative, so that a piece of program can be repeated."""
        program: list[Instruction] = []
        literal = ""
        for node in tree:
            if node[0].name == "LITERAL" and not flags & re.IGNORECASE:
                literal += chr(node[1])
                continue
            program += [("text", literal)] if literal else []
            program += self._compile_node(node, flags)
            literal = ""
        self._spend(len(program))
        return [*program, ("text", literal)] if literal else program

    def _compile_node(self, node: Any, flags: int) -> list[Instruction]:
        kind, value = node[0].name, node[1]
        if kind in (*_ONE_CHARACTER, "AT"):
            return [("test", self._native(node, flags))]
        if kind in ("MAX_REPEAT", "MIN_REPEAT"):
            return self._compile_repeat(value, flags, greedy=kind == "MAX_REPEAT")
        if kind == "POSSESSIVE_REPEAT":
            return [("atomic", self._compile_repeat(value, flags, greedy=True))]
        if kind == "ATOMIC_GROUP":
            return [("atomic", self._compile(value, flags))]
        if kind == "SUBPATTERN":
            group, added, removed, inner = value
            body = self._compile(inner, (flags | added) & ~removed)
            return [("save", 2 * group), *body, ("save", 2 * group + 1)] if group else body
        if kind == "BRANCH":
            others = [self._compile(option, flags) for option in value[1]]
            program: list[Instruction] = others.pop()
            for option in reversed(others):
                self._spend(len(program) // 10)
                program = [("split", 1, len(option) + 2), *option, ("jump", len(program) + 1), *program]
            return program
        if kind in ("ASSERT", "ASSERT_NOT"):
            behind = value[1].getwidth()[0] if value[0] < 0 else 0
            return [("look", self._compile(value[1], flags), behind, kind == "ASSERT")]
        if kind == "GROUPREF":
            return [("again", 2 * value)]
        raise _RefusedError

    def _compile_repeat(self, repeat: Any, flags: int, greedy: bool) -> list[Instruction]:
        least, most, inner = repeat
        if len(inner) == 1 and inner[0][0].name in _ONE_CHARACTER:
            return [("run", self._native((_parser.MAX_REPEAT, repeat), flags), least, greedy)]
        body = self._compile(inner, flags)
        endless = most is _parser.MAXREPEAT
        self._spend((len(body) + 1) * (least if endless else most))
        program: list[Instruction] = body * least

        def choice(skip: int) -> Instruction:
            return ("split", 1, skip) if greedy else ("split", skip, 1)

        if endless:
            self._slots += 1
            slot = self._slots - 1
            return [*program, choice(len(body) + 3), ("save", slot), *body, ("loop", slot, -len(body) - 2)]
        for left in range(most - least, 0, -1):
            program += [choice(left * (len(body) + 1)), *body]
        return program

    def _native(self, node: Any, flags: int) -> Any:
        """`re`'s own matcher, for a node in which it has nothing to backtrack over."""
        kind, members = node[1][2][0] if node[0].name == "MAX_REPEAT" else node
        # `re` compiles a character class by visiting every character of its ranges.
        ranges = [span for name, span in members if name.name == "RANGE"] if kind.name == "IN" else []
        self._spend(_STEPS_PER_COMPILED_TEST + sum(min(high - low, 0xFFFF) for low, high in ranges) // 4)
        state = _parser.State()
        state.flags = flags
        return _compiler.compile(_parser.SubPattern(state, [node])).match

    def substitute(self, replacement: str, every: bool) -> str | None:
        text, pieces = self._text, []
        self._spend(len(text) // _CHARACTERS_PER_STEP)
        done = start = 0
        while slots := self._search(start):
            pieces += [text[done : slots[0]], self._expand(replacement, slots)]
            done = slots[1]
            start = done + (done == slots[0])
            if not every:
                break
            self._spend(len(replacement) // 10)
        return "".join([*pieces, text[done:]]) if pieces else None

    def _expand(self, replacement: str, slots: Slots) -> str:
        def group(reference: re.Match[str]) -> str:
            number = self._groups.get(reference[1] or reference[2])
            self._spend(1)
            return reference[0] if number is None else self._captured(slots, 2 * number)

        return _GROUP_REFERENCE.sub(group, replacement)

    def _captured(self, slots: Slots, slot: int) -> str:
        captured = self._text[slots[slot] : slots[slot + 1]] if slots[slot + 1] >= 0 else ""
        self._spend(len(captured) // 10)
        return captured

    def _search(self, start: int) -> Slots | None:
        unset = (-1,) * (self._slots - 1)
        for at in self._places(self._program, 0, start, len(self._text), backwards=False):
            if found := self._match(self._program, at, (at, *unset)):
                return found[1]
        return None

    def _places(
        self, program: list[Instruction], pc: int, low: int, high: int, backwards: bool
    ) -> Iterator[int]:
        """The offsets from `low` to `high` at which the literal text that comes next, if any, is found."""
        while pc < len(program) and program[pc][0] == "save":
            pc += 1
        lead = program[pc][1][:20] if pc < len(program) and program[pc][0] == "text" else ""
        find = self._text.rfind if backwards else self._text.find
        while low <= high and (at := find(lead, low, high + len(lead))) >= 0:
            yield at
            low, high = (low, at - 1) if backwards else (at + 1, high)

    def _match(self, program: list[Instruction], at: int, slots: Slots) -> tuple[int, Slots] | None:
        choices = [(0, iter((at,)), slots)]
        while choices:
            pc, places, slots = choices[-1]
            at = next(places, -1)
            if at < 0:
                choices.pop()
            while at >= 0:
                self._spend(1)
                if pc == len(program):
                    return at, slots
                kind, *operands = program[pc]
                if kind == "split":
                    choices.append((pc + operands[1], iter((at,)), slots))
                    pc += operands[0]
                elif kind == "jump":
                    pc += operands[0]
                elif kind == "loop":
                    # A round that took nothing would be repeated for ever.
                    pc += 1 if slots[operands[0]] == at else operands[1]
                elif kind == "run":
                    if run := operands[0](self._text, at):
                        ends = self._places(program, pc + 1, at + operands[1], run.end(), operands[2])
                        choices.append((pc + 1, ends, slots))
                    self._spend((run.end() - at if run else operands[1]) // _CHARACTERS_PER_STEP)
                    break
                else:
                    at, slots = self._advance(kind, operands, at, slots)
                    pc += 1
        return None

    def _advance(self, kind: str, operands: list[Any], at: int, slots: Slots) -> tuple[int, Slots]:
        """Runs an instruction that leaves no choice behind. An offset of -1 is failure."""
        first = operands[0]
        if kind == "save":
            return at, (*slots[:first], at, *slots[first + 1 :])
        if kind == "test":
            tested = first(self._text, at)
            return tested.end() if tested else -1, slots
        if kind == "atomic":
            return self._match(first, at, slots) or (-1, slots)
        if kind == "look":
            found = self._match(first, at - operands[1], slots)
            return at if bool(found) == operands[2] else -1, found[1] if found else slots
        if kind == "again" and slots[first + 1] < 0:
            return -1, slots
        literal = first if kind == "text" else self._captured(slots, first)
        self._spend(len(literal) // _CHARACTERS_PER_STEP)
        return at + len(literal) if self._text.startswith(literal, at) else -1, slots
