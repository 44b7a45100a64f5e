"""Binds the content, styles, metadata and embedded files into an ODF package."""

from functools import cache
from itertools import count
from pathlib import Path

from chatbinder.version import __version__
from chatbinder.writers.odt.body import Body
from chatbinder.writers.odt.formulas import settings
from chatbinder.writers.odt.styles import AutomaticStyles, length, named_styles
from chatbinder.writers.shared import design
from chatbinder.writers.shared.office.binder import Binder, Chapter, Cover
from chatbinder.writers.shared.office.elements import Flow
from chatbinder.writers.shared.office.package import DECLARATION, Member, escape, timestamp, zipped
from chatbinder.writers.shared.office.scripts import EMOJI_FONT, slot_of
from chatbinder.writers.shared.office.styles import CODE_FONT, COMPLEX_FONT, SERIF_FONT
from chatbinder.writers.shared.sheet import About
from chatbinder.writers.writer import Context

_MEDIA_TYPE = "application/vnd.oasis.opendocument.text"
_OASIS = "urn:oasis:names:tc:opendocument:xmlns"
_NAMESPACES = (
    "".join(f' xmlns:{name}="{_OASIS}:{name}:1.0"' for name in ("office", "style", "text", "table", "meta"))
    + f' xmlns:draw="{_OASIS}:drawing:1.0" xmlns:fo="{_OASIS}:xsl-fo-compatible:1.0"'
    f' xmlns:svg="{_OASIS}:svg-compatible:1.0" xmlns:xlink="http://www.w3.org/1999/xlink"'
    ' xmlns:dc="http://purl.org/dc/elements/1.1/"'
)
_STYLES = Path(__file__).with_name("styles.xml").read_text("utf-8")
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
def _fonts(font: str) -> str:
    kind = "roman" if font == SERIF_FONT else "swiss"
    faces = (
        f'<style:font-face style:name="{name}" svg:font-family="{family}"'
        f' style:font-family-generic="{generic}"'
        f' style:font-pitch="{"fixed" if generic == "modern" else "variable"}"/>'
        for name, family, generic in (
            (font, font, kind),
            (CODE_FONT, CODE_FONT, "modern"),
            ("Complex", COMPLEX_FONT, "swiss"),
            ("Asian", font, kind),
            (EMOJI_FONT, f"'{EMOJI_FONT}'", "system"),
        )
    )
    return f"<office:font-face-decls>{''.join(faces)}</office:font-face-decls>"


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
        fonts = _fonts(cover.setup.font)
        own: dict[str, list[str | bytes]] = {
            "content.xml": _part(
                "content",
                f"{fonts}<office:automatic-styles>{self._styles.markup()}</office:automatic-styles>",
                "<office:body><office:text>",
                *(chapter.markup for chapter in chapters),
                "</office:text></office:body>",
            ),
            "styles.xml": _part("styles", fonts, self._page_and_styles(cover)),
            "meta.xml": _part("meta", self._metadata(cover.about)),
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
        page, about = design.page_of(self.context.options), cover.about
        language, *region = self.context.labels("language_tag").split("-")
        country = region[-1] if region else "none"
        kind = slot_of(language)
        space, slot = ("fo", "") if kind == "western" else ("style", f"-{kind}")
        automatic = AutomaticStyles("M")
        header, footer = map(Body(automatic, self._ids).paragraph, (cover.header, cover.footer))
        return _STYLES.format(
            named=named_styles(cover.setup),
            automatic=automatic.markup(),
            header=header,
            # The first page shows the title already.
            first_header=header if about.header else '<text:p text:style-name="Header"/>',
            footer=footer if about.footer else "",
            prefix=escape(about.page_prefix),
            language=f'{space}:language{slot}="{language}" {space}:country{slot}="{country}"',
            width=length(page.width),
            height=length(page.height),
            margin=length(page.margin),
            # The header and the footer lie inside the page's margins, and take the other half.
            edge=length(page.margin / 2),
            above_text=length(page.margin * 3 / 16),
            below_text=length(page.margin * 5 / 16),
            hairline=design.HAIRLINE,
            note_rule="right" if self.context.labels.rtl else "left",
        )

    def _metadata(self, about: About) -> str:
        facts = {
            "meta:generator": about.generator and f"{about.generator}/{__version__}",
            "dc:title": about.title,
            "dc:subject": about.subject,
            "meta:initial-creator": about.author,
            "dc:creator": about.author,
            "dc:language": self.context.labels("language_tag"),
            "meta:creation-date": timestamp(about.created),
            "dc:date": timestamp(self.context.now),
        }
        said = "".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in facts.items() if text)
        return f"<office:meta>{said}</office:meta>"
