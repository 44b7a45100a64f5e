"""The steps that both writers take: flatten each conversation, draw it, and bind the drawings into a file."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from chatbinder import limits
from chatbinder.model import Text
from chatbinder.transcript.turns import Transcript
from chatbinder.writers.shared.layout import lay_out
from chatbinder.writers.shared.office.elements import Flow, Look, Para, Span
from chatbinder.writers.shared.office.figures import needs_redrawing, redrawn
from chatbinder.writers.shared.office.flow import Flattener
from chatbinder.writers.shared.office.scripts import han_script
from chatbinder.writers.shared.wording import export_line
from chatbinder.writers.writer import Context, Need

# Word opens no file with more than 32 MB of text or 512 MB in all, so a volume ends well before either.
VOLUME_MARKUP_BYTES = 64 * limits.MIB
VOLUME_PICTURE_BYTES = 256 * limits.MIB
# Past 65,535 members a ZIP is a ZIP64, which LibreOffice before 7.6 cannot open.
VOLUME_MEMBERS = 40_000

Annex = TypeVar("Annex")


@dataclass(slots=True)
class Chapter(Generic[Annex]):
    """One conversation's markup, and what that refers to in the file's other parts."""

    markup: bytes
    annex: Annex
    # How many members it adds to the ZIP.
    members: int


@dataclass(slots=True)
class Cover:
    """What a file says about itself. The paragraphs are empty unless it is a combined one."""

    title: str
    subject: str
    language: str
    created: float
    header: Para
    opening: Flow
    contents: list[Para]


@dataclass(slots=True)
class _Volume(Generic[Annex]):
    chapters: list[Chapter[Annex]] = field(default_factory=list)
    contents: list[Para] = field(default_factory=list)
    # The last conversation's title, details and time.
    about: tuple[str, str, float | None] = ("", "", None)
    notes: int = 0
    markup_bytes: int = 0
    picture_bytes: int = 0
    members: int = 0

    @property
    def is_full(self) -> bool:
        return (
            self.markup_bytes > VOLUME_MARKUP_BYTES
            or self.picture_bytes > VOLUME_PICTURE_BYTES
            or self.members > VOLUME_MEMBERS
        )


class Binder(ABC, Generic[Annex]):
    def __init__(self, context: Context) -> None:
        self.context = context
        self._volumes = 0
        self._volume: _Volume[Annex] = _Volume()

    @abstractmethod
    def draw(self, flow: Flow) -> Chapter[Annex]:
        """Must leave what was drawn before untouched if it raises."""

    @abstractmethod
    def bind(self, cover: Cover, chapters: list[Chapter[Annex]]) -> bytes: ...

    def add(self, transcript: Transcript) -> Iterator[Need | bytes]:
        if self._volume.is_full:
            self._volumes += 1
            yield self._end_volume(self._volumes)
        sheet = lay_out(transcript, self.context)
        texts = (part.text for turn in transcript.turns for part in turn.parts if isinstance(part, Text))
        flattener = Flattener(self.context, han_script(texts), self._volume.notes)
        bookmark = f"_Toc{len(self._volume.chapters) + 1:09}" if self.context.options.combine else ""
        flow = flattener.sheet(sheet, bookmark)
        if any(map(needs_redrawing, flattener.figures)):
            yield Need(("typst",))
            flow = [redrawn(block, self.context) for block in flow]
        entry = [Span(sheet.title, url=f"#{bookmark}")]
        if sheet.created:
            entry.append(Span(f"\t{self.context.clock.when(sheet.created)}", Look("Detail"), f"#{bookmark}"))
        chapter = self.draw(flow)

        self._volume.chapters.append(chapter)
        self._volume.contents.append(flattener.line("TOC 1", *entry))
        self._volume.about = (sheet.title, sheet.details, sheet.created)
        self._volume.notes = flattener.notes
        self._volume.members += chapter.members
        self._volume.markup_bytes += len(chapter.markup)
        self._volume.picture_bytes += sum(len(figure.picture.data) for figure in flattener.figures)

    def finish(self) -> Iterator[Need | bytes]:
        if self._volume.chapters:
            yield self._end_volume(self._volumes + 1 if self._volumes else 0)

    def _end_volume(self, number: int) -> bytes:
        context, labels = self.context, self.context.labels
        title, subject, created = self._volume.about
        if context.options.combine:
            title = labels("combined_title") + (f", {labels('volume', number=number)}" if number else "")
            subject, created = "", None
        lines = Flattener(context, han_script([title]))
        header = lines.line("Header", Span(title if len(title) <= 100 else f"{title[:99]}…"))
        cover = Cover(title, subject, labels("language_tag"), created or context.now, header, [], [])
        if context.options.combine:
            opening = {"Title": title, "Export Line": export_line(context), "TOC Heading": labels("contents")}
            cover.opening = [lines.line(style, Span(text)) for style, text in opening.items()]
            cover.contents = self._volume.contents
        data = self.bind(cover, self._volume.chapters)
        self._volume = _Volume()
        return data
