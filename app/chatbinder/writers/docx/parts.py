"""The parts of a Word package, and the namespaces and relationships that tie them together."""

from typing import NamedTuple

from chatbinder.writers.shared.office.package import DECLARATION, attribute

# The reference documents, by a sheet's rank.
REFERENCES = ("reference-content.docx", "reference.docx", "reference-combined.docx")
SCHEMAS = "http://schemas.openxmlformats.org"
_WORD_2010 = "http://schemas.microsoft.com/office/word/2010"
_BODY_PREFIXES = {
    "w": f"{SCHEMAS}/wordprocessingml/2006/main",
    "r": f"{SCHEMAS}/officeDocument/2006/relationships",
    "m": f"{SCHEMAS}/officeDocument/2006/math",
    "a": f"{SCHEMAS}/drawingml/2006/main",
    "wp": f"{SCHEMAS}/drawingml/2006/wordprocessingDrawing",
    "pic": f"{SCHEMAS}/drawingml/2006/picture",
}
# A letterhead has shapes and text boxes too.
PREFIXES = _BODY_PREFIXES | {
    "mc": f"{SCHEMAS}/markup-compatibility/2006",
    "wps": f"{_WORD_2010}/wordprocessingShape",
    "wpg": f"{_WORD_2010}/wordprocessingGroup",
    "v": "urn:schemas-microsoft-com:vml",
    "o": "urn:schemas-microsoft-com:office:office",
    "w10": "urn:schemas-microsoft-com:office:word",
}
BODY_NAMESPACES, _ALL_NAMESPACES = (
    " ".join(f'xmlns:{prefix}="{address}"' for prefix, address in prefixes.items())
    for prefixes in (_BODY_PREFIXES, PREFIXES)
)
# By extension.
PICTURE_TYPES = {kind: kind for kind in ("png", "jpeg", "gif", "bmp", "tiff")} | {
    "jpg": "jpeg",
    "tif": "tiff",
    "emf": "x-emf",
    "wmf": "x-wmf",
}

# Places in a header or footer that are filled in later: three take text, and two a paragraph.
# XML cannot hold U+0000, so nothing else looks like them.
TITLE, AUTHOR, PAGE_PREFIX, HEADER, FOOTER = (f"\0{number}" for number in range(5))


class Part(NamedTuple):
    """A part beside the body, saved as word/NAME.xml."""

    # The last word of its relationship's type.
    kind: str
    name: str
    root: str
    content: str
    # Pictures' paths by relationship id.
    pictures: tuple[tuple[str, str], ...] = ()
    attributes: str = ""

    def xml(self) -> str:
        return f"{DECLARATION}<{self.root} {_ALL_NAMESPACES}{self.attributes}>{self.content}</{self.root}>"


def relationship(name: str, kind: str, target: str) -> str:
    mode = ' TargetMode="External"' if kind == "hyperlink" else ""
    return f'<Relationship Id="{name}" Type="{PREFIXES["r"]}/{kind}" Target="{attribute(target)}"{mode}/>'


def relationships(links: str) -> list[str | bytes]:
    return [
        f'{DECLARATION}<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{links}</Relationships>'
    ]
