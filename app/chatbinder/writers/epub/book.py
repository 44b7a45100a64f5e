"""Draws each conversation as a chapter, and gathers its pictures and its lines of the contents."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import replace
from html import unescape

from chatbinder.markup.tree import Picture
from chatbinder.patterns import regex
from chatbinder.transcript.turns import Transcript
from chatbinder.writers.epub.package import Place, bound, page
from chatbinder.writers.html import render_sheet
from chatbinder.writers.shared.front import entries_of, front_of
from chatbinder.writers.shared.layout import lay_out
from chatbinder.writers.shared.office.links import link_target
from chatbinder.writers.shared.office.package import Member, attribute
from chatbinder.writers.shared.sheet import Sheet
from chatbinder.writers.typeset.redraw import redraw_pictures
from chatbinder.writers.writer import Context, Need

# A chat's own "<" is escaped, so this meets only the links that the HTML writer made.
_LINK = regex(r'<a href="([^#"][^"]*)"[^>]*>')


class EpubWriter:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._sheets: list[Sheet] = []
        self._chapters: list[Member] = []
        self._pictures: dict[str, Member] = {}
        self._places: list[Place] = []

    def add(self, transcript: Transcript) -> Iterator[Need | bytes]:
        number = len(self._sheets) + 1
        sheet = lay_out(transcript, self._context, number)
        yield from redraw_pictures(sheet, self._context)

        # A book has contents whether or not its first page shows them. This also gives the anchors.
        path = f"chapter{number}.xhtml"
        places = [
            Place(one.text, one.when, f"{path}#{one.anchor}", one.level) for one in entries_of(sheet, number)
        ]
        if sheet.anchor:
            below = [place._replace(when="", level=2) for place in places if place.level == 1]
            places = [Place(sheet.title, sheet.entries[0].when, path), *below]
        self._chapters.append(self._chapter(sheet, path))
        self._places += places
        self._sheets.append(sheet.emptied())

    def finish(self) -> Iterator[bytes]:
        context, chapters = self._context, self._chapters
        if not chapters:
            return
        front = front_of(self._sheets, context)
        opening = []
        if context.options.combine and (front.title or front.details or front.cover):
            opening.append(self._chapter(replace(front, contents=[]), "front.xhtml"))
        places = self._places or [Place(front.about.title, "", chapters[0].path)]
        yield bound(front.about, opening, places, chapters, list(self._pictures.values()), context)

    def _chapter(self, sheet: Sheet, path: str) -> Member:
        pictures: dict[str, Member] = {}

        def keep(picture: Picture) -> str:
            name = f"pictures/{hashlib.sha256(picture.data).hexdigest()[:24]}.{picture.kind}"
            pictures[name] = Member(name, picture.media_type, picture.data)
            return name

        body = _LINK.sub(_well_formed, render_sheet(sheet, self._context, "turn", keep))
        # A chapter of content alone has no title, and the chat's must not stand in for it.
        title = sheet.title or self._context.labels("artifact")
        self._pictures |= pictures
        return page(path, title, body, self._context.labels)


def _well_formed(link: re.Match[str]) -> str:
    """A browser mends a malformed address, but it makes a book invalid."""
    target = link_target(unescape(link[1]))
    return f'<a href="{attribute(target)}">' if target else f'<a title="{link[1]}">'
