"""The render job: from models and options to documents. Redaction surveys the same task first."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from functools import partial

import msgspec
from msgspec import Struct

from chatbinder.bundle.names import asset_name, fingerprint, stem_for, way_up
from chatbinder.bundle.report import Outcome
from chatbinder.files import File
from chatbinder.jobs import Host
from chatbinder.library.reading import failure_notice
from chatbinder.locales import Labels
from chatbinder.model import Conversation, FileRef, Notice, Progress, decode_model
from chatbinder.options import Choice, Options
from chatbinder.transcript import Redactor, Value, combined, survey, transcribe
from chatbinder.transcript.heading import quotes_a_prompt
from chatbinder.transcript.turns import SourceFile, Transcript
from chatbinder.writers.registry import FORMATS
from chatbinder.writers.writer import Context, Need, UnavailableError, Writer

# A file up to this size is read once and sent back; the coordinator streams a larger one.
_HELD_BYTES = 32 << 20


class Item(Struct, array_like=True):
    key: str
    model: bytes
    choice: Choice | None = None
    source_files: list[SourceFile] = []
    # The library's own, for a note.
    tags: tuple[str, ...] = ()


class Order(Struct, array_like=True):
    format: str
    options: Options
    now: float
    items: list[Item] = []
    # Redaction's placeholders, for the whole export.
    numbers: dict[str, str] = {}
    # Side files whose usual name is taken in the folder.
    renamed: dict[str, str] = {}

    @property
    def is_bound(self) -> bool:
        """Whether conversations are rendered one by one, and then bound into a few files."""
        return self.options.context or (self.options.combine and self.format == "jsonl")

    @property
    def combines(self) -> bool:
        """Whether a task's conversations make one document."""
        return self.options.combine and not self.is_bound


class Document(Struct, array_like=True):
    data: bytes
    # Which of the order's items begin in it.
    items: list[int]


class Rendered(Struct, array_like=True):
    # One of each for every item. A stem is the name that its own document would have.
    outcomes: list[Outcome] = []
    stems: list[str] = []
    documents: list[Document] = []
    side_files: dict[str, FileRef] = {}
    # Which of them each item links to, and the order's `renamed` as it was then.
    linked: list[list[str]] = []
    renamed: dict[str, str] = {}
    # This edition cannot make the format at all.
    unavailable: bool = False


_decode_order = msgspec.msgpack.Decoder(Order).decode
decode_rendered = msgspec.msgpack.Decoder(Rendered).decode
decode_surveys = msgspec.msgpack.Decoder(list[list[Value]]).decode


def title_of_failed(conversation: Conversation, options: Options) -> str:
    """Nothing where it may come from a left-out prompt, or where no trace of the chat may leave."""
    return "" if options.content_only or quotes_a_prompt(conversation) else conversation.title


def survey_job(task: bytes, host: Host) -> Generator[Progress, None, bytes]:
    order = _decode_order(task)
    side_files = FORMATS[order.format].side_files
    surveys: list[list[Value]] = []
    for item in order.items:
        try:
            conversation = decode_model(item.model)
            values = survey(
                conversation, order.options, item.choice, host.files.resolve, side_files=side_files
            )
            surveys.append(combined([values, _values_in(item.tags, order.options)]) if item.tags else values)
        except Exception:  # Rendering fails the same way, and reports it.
            surveys.append([])
        yield Progress(len(surveys), len(order.items))
    return msgspec.msgpack.encode(surveys)


def _values_in(tags: tuple[str, ...], options: Options) -> list[Value]:
    redactor = Redactor(options.redact_words, options.spare)
    for tag in tags:
        redactor.text(tag)
    return redactor.values


def render_job(task: bytes, host: Host) -> Generator[Need | Progress, None, bytes]:
    rendering = _Rendering(_decode_order(task), host)
    try:
        yield from rendering.steps()
    except UnavailableError:
        return msgspec.msgpack.encode(Rendered(unavailable=True))
    return msgspec.msgpack.encode(rendering.result)


class _Rendering:
    def __init__(self, order: Order, host: Host) -> None:
        options = order.options
        self._order, self._format = order, FORMATS[order.format]
        if options.notes:
            self._format = replace(self._format, writer="notes.writer:NoteWriter")
        elif options.context:
            self._format = replace(self._format, writer="context.writer:ContextWriter")
        self._redactor = Redactor(options.redact_words, options.spare, order.numbers)
        self.result = Rendered(renamed=order.renamed)
        self._context = Context(
            options,
            Labels(options.language),
            host.clocks(options.region or options.language, options.time_zone),
            order.now,
            host.font_folders,
            host.system_fonts,
            attach=partial(_attach, self.result),
            resolve=host.files.resolve,
        )
        # The items that the writer holds and has not yet put in a document.
        self._waiting: list[int] = []

    def steps(self) -> Iterator[Need | Progress]:
        yield Need((self._context.labels.asset,))
        items, combine = self._order.items, self._order.combines
        writer: Writer | None = None
        for number, item in enumerate(items):
            if transcript := self._transcribe(item):
                writer = writer or self._format.open(self._context)
                if (yield from self._attempt(partial(self._add, writer, transcript), [number])):
                    self._waiting.append(number)
            if writer and not (combine and number + 1 < len(items)):
                if self._waiting:
                    yield from self._attempt(writer.finish, list(self._waiting))
                writer, self._waiting = None, []
            yield Progress(number + 1, len(items))

    def _add(self, writer: Writer, transcript: Transcript) -> Iterator[Need | bytes]:
        if self._format.slow:
            from chatbinder.writers.diagrams.drawing import draw_diagrams
            from chatbinder.writers.shared.lexers import lexers_for

            yield from draw_diagrams(transcript.turns, self._context, self._order.format)
            yield lexers_for(transcript.turns)
        yield from writer.add(transcript)

    def _transcribe(self, item: Item) -> Transcript | None:
        """None if there is nothing to write. All that is said of a conversation comes from its transcript."""
        context, conversation = self._context, decode_model(item.model)
        self.result.outcomes.append(outcome := Outcome("", []))
        self.result.stems.append("")
        self.result.linked.append([])
        try:
            transcript = transcribe(
                conversation,
                context.options,
                item.choice,
                self._redactor,
                context.resolve,
                side_files=self._format.side_files,
                source_files=item.source_files,
            )
        except Exception as error:
            outcome.title = self._said(title_of_failed(conversation, context.options))
            outcome.notices.append(Notice("failed", type(error).__name__))
            return None
        outcome.title, outcome.platform, outcome.date = (
            transcript.title,
            transcript.platform,
            transcript.created,
        )
        outcome.notices, outcome.turns = list(transcript.notices), len(transcript.turns)
        if not transcript.turns:
            outcome.notices.append(Notice("empty"))
            return None
        if not context.options.combine:
            untitled = context.labels("untitled")
            self.result.stems[-1] = stem_for(transcript, item.key, context.options, context.clock, untitled)
        if item.tags:
            transcript.tags = list(map(self._said, item.tags))
        if context.options.notes and transcript.id != conversation.id:
            # A note is found by its id, and a placeholder may be another's next time.
            transcript.id = fingerprint(item.key)
        return transcript

    def _attempt(
        self, steps: Callable[[], Iterator[Need | bytes]], numbers: list[int]
    ) -> Generator[Need, None, bool]:
        """Runs a step of the writer on behalf of these items, and says whether it succeeded."""
        outcomes, notices = self.result.outcomes, self._context.notices
        files: list[bytes] = []
        try:
            for step in steps():
                if isinstance(step, Need):
                    yield step
                else:
                    files.append(step)
        except (UnavailableError, MemoryError):
            raise
        except Exception as error:  # One bad conversation never stops the rest.
            notices.clear()
            for number in numbers:
                outcomes[number].notices.append(Notice("failed", self._said(failure_notice(error).detail)))
            return False
        for data in files:
            begun = self._waiting if self._order.combines else numbers
            self.result.documents.append(Document(data, list(begun)))
            self._waiting.clear()
        if notices:
            last = outcomes[numbers[-1]]
            last.notices = list(dict.fromkeys([*last.notices, *notices]))
            notices.clear()
        return True

    def _said(self, text: str) -> str:
        return self._redactor.text(text) if self._order.options.redact else text


def _attach(result: Rendered, file: File, name: str) -> str:
    """Not a method, since a cycle would keep a batch's documents until the collector next runs."""
    if file.size <= _HELD_BYTES:
        file = File.of(file.path, file.read())
    path = asset_name(file, name)
    result.side_files[path] = file.ref
    result.linked[-1].append(path)
    return way_up(result.stems[-1]) + result.renamed.get(path, path)
