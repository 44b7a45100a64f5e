"""Binds the content, styles, metadata and embedded files into an ODF package."""

from functools import cache
from itertools import count
from pathlib import Path

from chatbinder.version import __version__
from chatbinder.writers.odt.body import Body, Member
from chatbinder.writers.odt.formulas import settings
from chatbinder.writers.odt.styles import AutomaticStyles, length, named_styles, style_name
from chatbinder.writers.shared import design
from chatbinder.writers.shared.office.binder import Binder, Chapter, Cover
from chatbinder.writers.shared.office.elements import Flow
from chatbinder.writers.shared.office.package import DECLARATION, escape, timestamp, zipped
from chatbinder.writers.shared.office.styles import CODE_FONT, COMPLEX_FONT, TEXT_FONT
from chatbinder.writers.writer import Context

_MEDIA_TYPE = "application/vnd.oasis.opendocument.text"
_OASIS = "urn:oasis:names:tc:opendocument:xmlns"
_NAMESPACES = (
    "".join(f' xmlns:{name}="{_OASIS}:{name}:1.0"' for name in ("office", "style", "text", "table", "meta"))
    + f' xmlns:draw="{_OASIS}:drawing:1.0" xmlns:fo="{_OASIS}:xsl-fo-compatible:1.0"'
    f' xmlns:svg="{_OASIS}:svg-compatible:1.0" xmlns:xlink="http://www.w3.org/1999/xlink"'
    ' xmlns:dc="http://purl.org/dc/elements/1.1/"'
)
_FONTS = "<office:font-face-decls>{}</office:font-face-decls>".format(
    "".join(
        f'<style:font-face style:name="{name}" svg:font-family="{family}"'
        f' style:font-family-generic="{generic}"'
        f' style:font-pitch="{"fixed" if generic == "modern" else "variable"}"/>'
        for name, family, generic in (
            (TEXT_FONT, TEXT_FONT, "swiss"),
            (CODE_FONT, CODE_FONT, "modern"),
            ("Complex", COMPLEX_FONT, "swiss"),
            ("Asian", TEXT_FONT, "swiss"),
        )
    )
)
# Inline formulas sit on the baseline only if the settings say so. LibreOffice then takes any of the other
# switches that is missing as the sign of a very old document.
_SETTINGS = settings(
    MathBaselineAlignment=True,
    AddExternalLeading=True,
    AddParaTableSpacing=False,
    DoNotResetParaAttrsForNumFont=False,
    IgnoreFirstLineIndentInNumbering=False,
    PrinterIndependentLayout="high-resolution",
    UseFormerLineSpacing=False,
    UseFormerObjectPositioning=False,
    UseFormerTextWrapping=False,
    UseOldNumbering=False,
)


@cache
def _styles_template() -> str:
    return Path(__file__).with_name("styles.xml").read_text("utf-8")


def _part(kind: str, *content: str | bytes) -> list[str | bytes]:
    return [
        f'{DECLARATION}<office:document-{kind}{_NAMESPACES} office:version="1.3">',
        *content,
        f"</office:document-{kind}>",
    ]


def _manifest(members: list[Member]) -> list[str | bytes]:
    entries = "".join(
        f'<manifest:file-entry manifest:full-path="{member.path}" manifest:media-type="{member.media_type}"'
        + (' manifest:version="1.3"/>' if member.path.endswith("/") else "/>")
        for member in members
    )
    return [
        f'{DECLARATION}<manifest:manifest xmlns:manifest="{_OASIS}:manifest:1.0"'
        f' manifest:version="1.3">{entries}</manifest:manifest>'
    ]


class OdtWriter(Binder[list[Member]]):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._styles = AutomaticStyles()
        self._ids = count(1)

    def draw(self, flow: Flow) -> Chapter[list[Member]]:
        body = Body(self._styles, self._ids)
        return Chapter(body.flow(flow).encode(), body.members, len(body.members))

    def bind(self, cover: Cover, chapters: list[Chapter[list[Member]]]) -> bytes:
        front = Body(self._styles, self._ids)
        opening = front.flow(cover.opening) + self._table_of_contents(front, cover)
        own: dict[str, list[str | bytes]] = {
            "content.xml": _part(
                "content",
                f"{_FONTS}<office:automatic-styles>{self._styles.markup()}</office:automatic-styles>",
                f"<office:body><office:text>{opening}",
                *(chapter.markup for chapter in chapters),
                "</office:text></office:body>",
            ),
            "styles.xml": _part("styles", _FONTS, self._page_and_styles(cover)),
            "meta.xml": _part("meta", self._metadata(cover)),
            "settings.xml": [_SETTINGS],
        }
        embedded = [member for chapter in chapters for member in chapter.annex]
        listed = [Member("/", _MEDIA_TYPE), *(Member(path, "text/xml") for path in own), *embedded]
        return zipped(
            [
                # First and not compressed, so that the format can be told from the file's first bytes.
                ("mimetype", _MEDIA_TYPE.encode()),
                ("META-INF/manifest.xml", _manifest(listed)),
                *own.items(),
                *((member.path, member.content) for member in embedded),
            ]
        )

    def _page_and_styles(self, cover: Cover) -> str:
        options = self.context.options
        width, height = design.PAPER[options.paper]
        language, country = cover.language.split("-")
        automatic = AutomaticStyles("M")
        header = Body(automatic, self._ids).paragraph(cover.header)
        return _styles_template().format(
            named=named_styles(options.combine),
            automatic=automatic.markup(),
            header=header,
            language=language,
            country=country,
            width=length(width),
            height=length(height),
            margin=length(design.MARGIN),
            # The header and the footer lie inside the page's margins, and take the other half.
            edge=length(design.MARGIN / 2),
            hairline=design.HAIRLINE,
        )

    def _metadata(self, cover: Cover) -> str:
        return (
            f"<office:meta><meta:generator>Chatbinder/{__version__}</meta:generator>"
            f"<dc:title>{escape(cover.title)}</dc:title><dc:subject>{escape(cover.subject)}</dc:subject>"
            f"<dc:language>{cover.language}</dc:language>"
            f"<meta:creation-date>{timestamp(cover.created)}</meta:creation-date>"
            f"<dc:date>{timestamp(self.context.now)}</dc:date></office:meta>"
        )

    def _table_of_contents(self, front: Body, cover: Cover) -> str:
        """Only a word processor knows the pages. The entries give dates until the index is updated."""
        if not cover.contents:
            return ""
        width = design.PAPER[self.context.options.paper][0] - 2 * design.MARGIN
        return (
            '<text:table-of-content text:name="Contents">'
            '<text:table-of-content-source text:outline-level="1">'
            '<text:table-of-content-entry-template text:outline-level="1"'
            f' text:style-name="{style_name("TOC 1")}">'
            "<text:index-entry-link-start/><text:index-entry-text/>"
            '<text:index-entry-tab-stop style:type="right" style:leader-char="."/>'
            "<text:index-entry-page-number/>"
            "<text:index-entry-link-end/></text:table-of-content-entry-template></text:table-of-content-source>"
            f"<text:index-body>{''.join(front.paragraph(entry, width) for entry in cover.contents)}"
            "</text:index-body></text:table-of-content>"
        )
