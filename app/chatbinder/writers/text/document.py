"""The text around the messages: title block, speakers and table of contents."""

from collections.abc import Iterator

from chatbinder.transcript.turns import Transcript
from chatbinder.writers.shared.layout import lay_out
from chatbinder.writers.shared.wording import export_line
from chatbinder.writers.text.blocks import RULE_WIDTH, render_turn, underlined
from chatbinder.writers.text.tables import display_width
from chatbinder.writers.writer import Context


class TextWriter:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._conversations: list[bytes] = []
        self._entries: list[str] = []

    def add(self, transcript: Transcript) -> Iterator[bytes]:
        context = self._context
        combine = context.options.combine
        sheet = lay_out(transcript, context)
        title = f"{len(self._entries) + 1}. {sheet.title}" if combine else sheet.title
        head = [*underlined([title], "═"), sheet.details, sheet.url, "" if combine else sheet.exported]
        pieces = ["\n".join(filter(None, head)), render_turn(sheet.preface, context)]
        for section in sheet.sections:
            speaker = f"── {' · '.join(filter(None, [section.speaker, section.when]))} "
            pieces.append("\n" + speaker + "─" * (RULE_WIDTH - display_width(speaker)))
            pieces.append(render_turn(section.blocks, context))
        self._conversations.append(("\n\n".join(filter(None, pieces)) + "\n").encode())
        self._entries.append(f"{title} ({sheet.details})" if sheet.details else title)
        return iter(())

    def finish(self) -> Iterator[bytes]:
        labels = self._context.labels
        front = []
        if self._context.options.combine:
            lines = [*underlined([labels("combined_title")], "═"), export_line(self._context), ""]
            lines += [*underlined([labels("contents")], "─"), *self._entries, ""]
            front.append("\n".join(lines).encode())
        yield b"\n\n\n".join(front + self._conversations)
