"""What the embeddable menu makes of a host's messages: the widget's own transcript, with no additions."""

import json

from chatbinder.files import FileIndex
from chatbinder.locales import Clock, Labels
from chatbinder.model import Conversation
from chatbinder.options import Options
from chatbinder.readers.claudius import READER, is_instruction
from chatbinder.readers.reader import Origin
from chatbinder.transcript import transcribe
from chatbinder.writers.markdown.blocks import Blocks
from chatbinder.writers.markdown.message import as_in_widget
from chatbinder.writers.markdown.writer import turn_heading
from chatbinder.writers.messages import pretty_json
from chatbinder.writers.shared.wording import export_line
from chatbinder.writers.writer import Context


def _conversation(messages: list[object]) -> Conversation:
    # A host that cuts text by length can leave half an emoji, which no file can hold.
    as_given = json.dumps(messages, ensure_ascii=False).encode("utf-16", "surrogatepass")
    return READER.read(
        {"messages": json.loads(as_given.decode("utf-16", "replace"))}, Origin("", FileIndex())
    )


def widget_markdown(messages: list[object], labels: Labels, clock: Clock, now: float) -> str:
    context = Context(Options(files=False), labels, clock, now)
    blocks = Blocks(context, as_in_widget, labels("thinking"))
    pieces = [f"# {labels('untitled')}", export_line(context)]
    shown = [message for message in messages if not is_instruction(message)]
    for turn in transcribe(_conversation(shown), context.options).turns:
        pieces += [turn_heading(turn, context), *blocks.whole(turn)]
    return "\n\n".join(pieces) + "\n"


def widget_json(messages: list[object]) -> str:
    """The messages as given, less any inline attachment bytes."""
    return pretty_json([message.original for message in _conversation(messages).branch()]).decode()
