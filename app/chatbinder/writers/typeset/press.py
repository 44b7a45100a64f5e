"""From a transcript to finished pages: the steps that the PDF and PNG writers share."""

import re
from collections.abc import Callable, Generator
from functools import cache
from itertools import count, groupby
from pathlib import Path
from typing import Any

from chatbinder.model import Notice
from chatbinder.writers.shared import design
from chatbinder.writers.shared.sheet import Sheet
from chatbinder.writers.typeset.blocks import BlockWriter
from chatbinder.writers.typeset.compiler import TypesetError
from chatbinder.writers.typeset.fonts import Fonts, unusual_characters
from chatbinder.writers.typeset.pieces import Piece, pieces_of
from chatbinder.writers.typeset.plain import as_plain
from chatbinder.writers.typeset.strings import array, literal
from chatbinder.writers.writer import Context, Need

_SIZES = "TITLE_SIZE SPEAKER_SIZE BODY_SIZE CODE_SIZE QUIET_SIZE"
_LISTED_CHARACTERS = 60

# Makes a document's source, less the template, from some pieces.
Binding = Callable[[list[Piece]], str]


class Press:
    """Sets conversations on a page. `settings` are those of Typst's compiler."""

    def __init__(self, context: Context, page: design.Page, is_paged: bool, **settings: Any) -> None:
        self._context = context
        # Widths are guessed for type of the usual size, and so a line for larger type counts as shorter.
        self._room = page.text_width / page.scale
        self._settings = settings
        self._template = _template(page, is_paged)
        self._fonts = Fonts(context, own_look=is_paged)
        # A process has room for 65,535 file names in all, so every document uses the same ones.
        self._picture_numbers = count()
        # PDF/A allows no box in place of a character that no font has.
        self._stand_ins: dict[int, str] = {}

    def prepare(self, sheet: Sheet) -> Generator[Need, None, list[Piece]]:
        """Asks for a sheet's fonts, and reports the characters that none has."""
        yield from self._fonts.start()
        writer = BlockWriter(self._context.notices, self._picture_numbers, 2 if sheet.rank else 0)
        pieces = pieces_of(sheet, self._room, writer, self._context.labels)
        chapter = pieces[0].chapter
        source = body(pieces) + chapter.header + chapter.footer + sheet.about.page_prefix
        # A long document's footer also names its volume.
        source += self._context.labels("volume", number="")
        characters = unusual_characters(source)
        if missing := (yield from self._fonts.gather(characters, chapter.regions, "emph(" in source)):
            self._context.notices.append(Notice("missing_glyph", _listed(missing)))
            if self._settings.get("pdf_standards"):
                self._stand_ins |= {ord(one): f"[U+{ord(one):04X}]" for one in missing}
        return pieces

    def run(self, pieces: list[Piece], bind: Binding) -> list[bytes]:
        """Typst's output. Whatever it refuses is set as plain text instead."""
        try:
            return self._compile(pieces, bind)
        except TypesetError:
            mended = self._mend(pieces, bind)
        if not mended:
            raise TypesetError(pieces[0].chapter.title)
        try:
            return self._compile(mended, bind)
        except TypesetError:
            # Each part passed alone, so there is no telling which is at fault.
            self._context.notices.append(Notice("plain_fallback", pieces[0].chapter.title))
            return self._compile([self._plain(piece)[0] if piece.block else piece for piece in mended], bind)

    def _compile(self, pieces: list[Piece], bind: Binding) -> list[bytes]:
        source = bind(pieces).translate(self._stand_ins) if self._stand_ins else bind(pieces)
        fonts = self._fonts.definitions(unusual_characters(source))
        labels = self._context.labels
        primary = literal(labels.language.partition("-")[0])
        language = f"#let (language, direction) = ({primary}, {'rtl' if labels.rtl else 'ltr'})\n"
        files = {name: picture.data for piece in pieces for name, picture in piece.pictures.items()}
        return self._fonts.compiler.compile(
            fonts + language + self._template + source, files, **self._settings
        )

    def _passes(self, pieces: list[Piece], bind: Binding) -> bool:
        try:
            self._compile(pieces, bind)
        except TypesetError:
            return False
        return True

    def _mend(self, refused: list[Piece], bind: Binding) -> list[Piece]:
        """Finds the pieces at fault by halving, since a panic does not say where it happened."""
        if middle := len(refused) // 2:
            halves = (refused[:middle], refused[middle:])
            mended = (half if self._passes(half, bind) else self._mend(half, bind) for half in halves)
            return [piece for half in mended for piece in half]
        (piece,) = refused
        if piece.block:
            plain, notice = self._plain(piece)
            if self._passes([plain], bind):
                self._context.notices.append(notice)
                return [plain]
        if (failure := Notice("failed", piece.chapter.title)) not in self._context.notices:
            self._context.notices.append(failure)
        return []

    def _plain(self, piece: Piece) -> tuple[Piece, Notice]:
        return as_plain(piece, self._room, self._context.labels)


def body(pieces: list[Piece], opening: str = "") -> str:
    """The source of some pieces of one chapter, under its title and their speakers' names."""
    chapter = pieces[0].chapter
    lines = [f"title-block({chapter.head})"]
    for speech, run in groupby(pieces, lambda piece: piece.speech):
        sources = [piece.source for piece in run if piece.source]
        if speech:
            lines.append(speech.heading)
        if speech and speech.bar and sources:
            sources = [f"prompt({speech.bar},{str(speech.sticky).lower()},{{", *sources, "})"]
        lines += sources
    return f'with-fonts("{chapter.regions[0]}",{{\n{opening}\n' + "\n".join(lines) + "\n})"


def _listed(characters: str) -> str:
    names = [c if c.isprintable() else f"U+{ord(c):04X}" for c in characters[:_LISTED_CHARACTERS]]
    return " ".join(names) + (" …" if len(characters) > _LISTED_CHARACTERS else "")


@cache
def _template(page: design.Page, is_paged: bool) -> str:
    values = {name: f'rgb("{colour}")' for name, colour in design.COLOURS.items()}
    values |= {name: f"{getattr(design, name)}pt" for name in _SIZES.split()}
    values["HEADING_SIZES"] = array(f"{size}pt" for size in design.HEADING_SIZES)
    # A picture leaves room on its page for a heading.
    values["TALLEST"] = f"{0.85 * page.text_height / page.scale}pt"
    values |= {"SCALE": str(page.scale), "PAGED": str(is_paged).lower()}
    entries = array(f"{name.lower().replace('_', '-')}: {value}" for name, value in values.items())
    source = f"#let design = {entries}\n" + Path(__file__).with_name("template.typ").read_text("utf-8")
    return re.sub(r"[\d.]+(?=pt\b)", lambda length: f"{float(length[0]) * page.scale:g}", source)
