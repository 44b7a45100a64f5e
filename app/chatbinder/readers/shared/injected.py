"""What coding agents put into the person's side of a log. Only text that injected.json names is dropped.

For each program it lists the tags that are its own `anywhere` outside code, the tags that are its own when
`leading` a text, and patterns for its other `openings`. A tag counts only when it is closed.
"""

import json
import re
from collections import Counter
from functools import cache
from pathlib import Path

from chatbinder.patterns import regex
from chatbinder.readers.shared.splitting import blocks_outside_code
from chatbinder.readers.shared.stretches import between

_COMMAND_FIELD = regex(r"\s*<(command-(?:name|message|args))>(.*?)</\1>", re.S)
# The character with which the person began the line, by the tag that the log has in its place.
_SIGILS = {"bash-input": "!", "user-memory-input": "#"}
_SIGIL_LINE = regex(rf"\s*<({'|'.join(_SIGILS)})>(.*?)</\1>", re.S)
_BLANKS = regex(r"\s*")


class Injected:
    """The rules of one or more programs. Each method adds what it drops to `left_out`."""

    def __init__(self, *programs: str) -> None:
        self.left_out: Counter[str] = Counter()
        self._anywhere, self._openings = _rules(programs)

    def typed(self, text: str) -> str:
        """What the person typed of a text, with commands as they typed them."""
        text = self._without_openings(self.without_reminders(text))
        command, rest = _command(text)
        return f"{command}\n\n{self._without_openings(rest).strip()}".strip() if command else text

    def without_reminders(self, text: str) -> str:
        blocks = list(blocks_outside_code(self._anywhere, text))
        self.left_out.update(block[1] for block in blocks)
        return "".join(between(text, blocks)).strip("\n") if blocks else text

    def _without_openings(self, text: str) -> str:
        at = 0
        while True:
            start = blanks.end() if (blanks := _BLANKS.match(text, at)) else at
            for name, pattern in self._openings:
                if found := pattern.match(text, start):
                    self.left_out[name or found[1]] += 1
                    at = found.end()
                    break
            else:
                return text[start:] if at else text


@cache
def _rules(programs: tuple[str, ...]) -> tuple[re.Pattern[str], list[tuple[str, re.Pattern[str]]]]:
    data = json.loads(Path(__file__).with_suffix(".json").read_bytes())
    anywhere, leading = (
        "|".join(tag for program in programs for tag in data[program][place])
        for place in ("anywhere", "leading")
    )
    openings = [("", rf"<({leading})(?:\s[^>]*+)?>.*?</\1>")]
    openings += [opening for program in programs for opening in data[program]["openings"].items()]
    return (
        re.compile(rf"<({anywhere})>(?:(?!<\1>).)*?</\1>", re.S),
        [(name, re.compile(pattern, re.S)) for name, pattern in openings],
    )


def _command(text: str) -> tuple[str, str]:
    """The command that a text opens with, if any, and what follows it."""
    if line := _SIGIL_LINE.match(text):
        return _SIGILS[line[1]] + line[2].strip(), text[line.end() :]
    fields: dict[str, str] = {}
    at = 0
    while (field := _COMMAND_FIELD.match(text, at)) and field[1] not in fields:
        fields[field[1]], at = field[2].strip(), field.end()
    name = fields.get("command-name") or fields.get("command-message")
    return f"/{name.removeprefix('/')} {fields.get('command-args', '')}".strip() if name else "", text[at:]
