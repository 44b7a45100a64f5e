"""The job that sets the start of one document, for the page to show before the download."""

from collections.abc import Generator
from dataclasses import replace

import msgspec
from msgspec import Struct

from chatbinder.bundle.rendering import Item, Order
from chatbinder.files import Resolve
from chatbinder.jobs import Host
from chatbinder.locales import Labels
from chatbinder.model import Text, decode_model, encode_model
from chatbinder.options import Options
from chatbinder.transcript import Redactor, transcribe
from chatbinder.writers.excerpt import PAGES, ExcerptWriter, opening_turns
from chatbinder.writers.shared.lexers import lexers_for
from chatbinder.writers.typeset.compiler import TypesetError
from chatbinder.writers.writer import Context, Need


class FirstPages(Struct):
    # None where Typst refused them.
    pictures: list[bytes] | None
    # Whether all of the document was set, so that its contents and counts are complete.
    whole: bool


class Excerpt(Struct):
    order: Order
    # Whether the document has more conversations than the order.
    more: bool


def abridged(item: Item, options: Options, resolve: Resolve) -> Item:
    """Redacting a long chat is slow, so messages past the first pages lose their text. They still count."""
    conversation = decode_model(item.model)
    unredacted = replace(options, redact=False)
    turns = transcribe(conversation, unredacted, item.choice, None, resolve, side_files=False).turns
    for turn in turns[len(opening_turns(turns)) :]:
        for message in map(conversation.messages.__getitem__, turn.ids):
            message.parts = [Text("…") if isinstance(part, Text) else part for part in message.parts]
    return msgspec.structs.replace(item, model=encode_model(conversation))


def first_pages_job(task: bytes, host: Host) -> Generator[Need, None, bytes]:
    excerpt = msgspec.msgpack.decode(task, type=Excerpt)
    order, options = excerpt.order, excerpt.order.options
    clock = host.clocks(options.region or options.language, options.time_zone)
    resolve = host.files.resolve
    context = Context(
        options,
        Labels(options.language),
        clock,
        order.now,
        host.font_folders,
        host.system_fonts,
        resolve=resolve,
    )
    yield Need((context.labels.asset,))
    redactor = Redactor(options.redact_words, options.spare, order.numbers)
    writer = ExcerptWriter(context)
    pictures = []
    try:
        for item in order.items:
            conversation = decode_model(item.model)
            transcript = transcribe(
                conversation,
                options,
                item.choice,
                redactor,
                resolve,
                side_files=False,
                source_files=item.source_files,
            )
            if transcript.turns:
                yield lexers_for(transcript.turns)
                yield from writer.take(transcript)
            if not writer.is_whole:
                break
        writer.is_whole &= not excerpt.more
        for step in writer.finish():
            if isinstance(step, Need):
                yield step
            else:
                pictures.append(step)
    except TypesetError:
        return msgspec.msgpack.encode(FirstPages(None, False))
    return msgspec.msgpack.encode(FirstPages(pictures[:PAGES], writer.is_whole))
