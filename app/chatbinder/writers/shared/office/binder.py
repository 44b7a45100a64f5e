"""The steps that both writers take: flatten each conversation, draw it, and bind the drawings into a file."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from chatbinder import limits
from chatbinder.model import Text
from chatbinder.transcript.turns import Transcript
from chatbinder.writers.shared.front import front_of
from chatbinder.writers.shared.layout import lay_out
from chatbinder.writers.shared.office.elements import Flow, Para, Span
from chatbinder.writers.shared.office.scripts import han_script
from chatbinder.writers.shared.office.setup import Setup, set_up
from chatbinder.writers.shared.office.sheets import SheetFlattener
from chatbinder.writers.shared.sheet import About, Sheet
from chatbinder.writers.typeset.redraw import redraw_pictures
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
    """What a file says about itself, and what stands around its pages."""

    about: About
    setup: Setup
    header: Para
    footer: Para


@dataclass(slots=True)
class _Volume(Generic[Annex]):
    chapters: list[Chapter[Annex]] = field(default_factory=list)
    # Without their turns.
    sheets: list[Sheet] = field(default_factory=list)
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

    def set_up(self, sheet: Sheet) -> Setup:
        return set_up(self.context.options, sheet.rank)

    def add(self, transcript: Transcript) -> Iterator[Need | bytes]:
        if self._volume.is_full:
            self._volumes += 1
            yield self._end_volume(self._volumes)
        context, volume = self.context, self._volume
        sheet = lay_out(transcript, context, len(volume.chapters) + 1)
        yield from redraw_pictures(sheet, context)
        texts = (part.text for turn in transcript.turns for part in turn.parts if isinstance(part, Text))
        flattener = self._flattener(self.set_up(sheet), texts)
        is_chapter = context.options.combine
        # The first has no page to itself if nothing stands before it.
        new_page = is_chapter and bool(volume.chapters or sheet.entries or sheet.rank)
        chapter = self.draw(flattener.sheet(sheet, is_chapter, new_page))

        volume.chapters.append(chapter)
        volume.sheets.append(sheet.emptied())
        volume.notes = flattener.notes
        volume.members += chapter.members
        volume.markup_bytes += len(chapter.markup)
        volume.picture_bytes += flattener.picture_bytes

    def finish(self) -> Iterator[Need | bytes]:
        if self._volume.chapters:
            yield self._end_volume(self._volumes + 1 if self._volumes else 0)

    def _flattener(self, setup: Setup, texts: Iterable[str]) -> SheetFlattener:
        han = han_script(texts, self.context.labels.language)
        return SheetFlattener(self.context, setup, han, self._volume.notes)

    def _end_volume(self, number: int) -> bytes:
        chapters, sheets = self._volume.chapters, self._volume.sheets
        front = front_of(sheets, self.context, number)
        about, setup = front.about, self.set_up(sheets[-1])
        lines = self._flattener(setup, [about.title])
        if self.context.options.combine:
            chapters = [self.draw(lines.sheet(front)), *chapters]
        title = about.running_title if len(about.running_title) <= 100 else f"{about.running_title[:99]}…"
        header = lines.line("Header", Span(about.header or title))
        data = self.bind(Cover(about, setup, header, lines.line("Footer", Span(about.footer))), chapters)
        self._volume = _Volume()
        return data
