"""The text around the messages: title block, speakers and table of contents."""

from collections.abc import Iterator

from chatbinder.transcript.turns import Transcript
from chatbinder.writers.shared.front import front_of
from chatbinder.writers.shared.layout import lay_out
from chatbinder.writers.shared.sheet import Entry, Sheet
from chatbinder.writers.shared.wording import joined
from chatbinder.writers.text.blocks import RULE_WIDTH, render_turn, underlined
from chatbinder.writers.text.tables import display_width
from chatbinder.writers.writer import Context


class TextWriter:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._conversations: list[bytes] = []
        self._sheets: list[Sheet] = []

    def add(self, transcript: Transcript) -> Iterator[bytes]:
        number = len(self._sheets) + 1
        sheet = lay_out(transcript, self._context, number)
        if sheet.anchor:
            sheet.title = f"{number}. {sheet.title}"
            sheet.entries = [Entry(sheet.title, sheet.details, sheet.anchor)]
        self._conversations.append(self._drawn(sheet))
        self._sheets.append(sheet.emptied())
        return iter(())

    def finish(self) -> Iterator[bytes]:
        context = self._context
        front = [self._drawn(front_of(self._sheets, context))] if context.options.combine else []
        yield b"\n\n\n".join([*filter(bytes.strip, front), *self._conversations])

    def _drawn(self, sheet: Sheet) -> bytes:
        context = self._context
        title = underlined([sheet.title], "═") if sheet.title else []
        pieces = [
            joined("\n", *title, sheet.details, sheet.url, sheet.exported),
            render_turn(sheet.cover, context),
        ]
        if sheet.contents:
            label = underlined([context.labels("contents")], "─")
            pieces.append("\n".join([*label, *map(_entry, sheet.contents)]))
        pieces.append(render_turn(sheet.preface, context))
        for section in sheet.sections:
            if section.speaker:
                speaker = f"── {joined(' · ', section.speaker, section.when)} "
                rule = "─" * (RULE_WIDTH - display_width(speaker))
                pieces.append("\n".join(["", speaker + rule, *section.facts]))
            pieces.append(render_turn(section.blocks, context))
        return (joined("\n\n", *pieces) + "\n").encode()


def _entry(entry: Entry) -> str:
    return "  " * (entry.level - 1) + entry.text + (f" ({entry.when})" if entry.when else "")
