"""Gathers what a document takes from a template: styles, lists, theme, page set-up, headers and footers."""

from dataclasses import dataclass, field
from functools import lru_cache
from xml.etree.ElementTree import Element

from chatbinder.patterns import regex
from chatbinder.writers.docx.formatting import twips
from chatbinder.writers.docx.numbering import MOST_LISTS
from chatbinder.writers.docx.parts import PICTURE_TYPES, Part
from chatbinder.writers.docx.template.cleaning import clean
from chatbinder.writers.docx.template.source import Source, UnusableError, find, inner_markup, markup, value
from chatbinder.writers.docx.template.styles import Styles

_STRICT = "{http://purl.oclc.org/ooxml/wordprocessingml/main}document"
_ROOTS = {
    "styles": "w:styles",
    "numbering": "w:numbering",
    "settings": "w:settings",
    "fontTable": "w:fonts",
    "theme": "a:theme",
    "header": "w:hdr",
    "footer": "w:ftr",
}
# Each part's name, and the attributes of its root.
_TAKEN_WHOLE = {"theme": ("theme/theme1", ' name="Theme"'), "fontTable": ("fontTable", "")}
# The settings that belong to the look, in the schema's order. Others may name a file or a data source.
_SETTINGS = (
    "w:mirrorMargins",
    "w:gutterAtTop",
    "w:defaultTabStop",
    "w:autoHyphenation",
    "w:evenAndOddHeaders",
)
_POINTS = {"": 0.05, "pt": 1, "pc": 12, "pi": 12, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4}
_LENGTH = regex(rf"(-?[0-9]{{1,6}}(?:\.[0-9]+)?)({'|'.join(_POINTS)})")


@dataclass(slots=True)
class Template:
    styles: Styles
    # The last section's properties, without its headers and footers.
    section: Element
    # By kind and then "default", "first" or "even".
    margins: dict[tuple[str, str], Part] = field(default_factory=dict)
    parts: list[Part] = field(default_factory=list)
    pictures: dict[str, bytes] = field(default_factory=dict)
    settings: str = ""
    # The abstract and the concrete definitions.
    lists: tuple[str, str] = ("", "")


@lru_cache(maxsize=2)
def read_template(data: bytes) -> Template:
    """Raises UnusableError. The result is shared between callers, who must not change it."""
    return _Reader(Source(data)).template()


def points(parent: Element, tag: str, name: str, default: float) -> float:
    length = _LENGTH.fullmatch(value(parent, tag, name=name))
    return float(length[1]) * _POINTS[length[2]] if length else default


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._names: dict[str, str] = {}
        self._pictures: dict[str, bytes] = {}
        main = next((path for kind, path in source.related("").values() if kind == "officeDocument"), "")
        self._document = source.parse(main) if main else Element("none")
        if self._document.tag != "w:document":
            raise UnusableError("template_strict" if self._document.tag == _STRICT else "template_not_word")
        self._related = source.related(main)
        self._paths = dict(self._related.values())

    def template(self) -> Template:
        styles, _ = self._cleaned("styles")
        sections = [
            section
            for parent in self._document.iter()
            for section in parent
            if section.tag == "w:sectPr" and parent.tag != "w:sectPrChange"
        ] or [Element("w:sectPr")]
        # A section inherits the headers and footers that it does not set.
        references = {
            (kind, link.get("w:type", "default")): self._related.get(link.get("r:id", ""))
            for section in sections
            for kind in ("header", "footer")
            for link in section
            if link.tag == f"w:{kind}Reference"
        }
        margins = {
            (kind, pages): self._cleaned(kind, found.path)
            for (kind, pages), found in references.items()
            if found and pages in ("default", "first", "even")
        }
        lists = self._lists([styles, *(root for root, _ in margins.values())])
        template = Template(Styles(styles), _page_set_up(sections[-1]), pictures=self._pictures, lists=lists)
        # A drawing's id is one of a kind in the whole document, and the writer's count from 1.
        drawings = (drawing for root, _ in margins.values() for drawing in root.iter("wp:docPr"))
        for number, drawing in enumerate(drawings, 1 << 30):
            drawing.set("id", str(number))
        for (kind, pages), (root, links) in margins.items():
            template.margins[kind, pages] = Part(kind, "", root.tag, inner_markup(root), links)
        for kind, (name, attributes) in _TAKEN_WHOLE.items():
            if kind in self._paths:
                root, links = self._cleaned(kind)
                template.parts.append(Part(kind, name, root.tag, inner_markup(root), links, attributes))
        settings, _ = self._cleaned("settings")
        template.settings = "".join(
            markup(found) for tag in _SETTINGS if (found := find(settings, tag)) is not None
        )
        return template

    def _cleaned(self, kind: str, path: str = "") -> tuple[Element, tuple[tuple[str, str], ...]]:
        """A part, empty if there is none, and its pictures' new names by relationship id."""
        if not (path := path or self._paths.get(kind, "")):
            return Element(_ROOTS[kind]), ()
        root, links = self._source.parse(path), {}
        if root.tag != _ROOTS[kind]:
            raise UnusableError("template_damaged")
        related = self._source.related(path) if kind in ("header", "footer", "theme") else {}

        def take_picture(name: str) -> bool:
            found = related.get(name)
            extension = found.path.rpartition(".")[2] if found else ""
            if not found or found.kind != "image" or extension not in PICTURE_TYPES:
                return False
            if found.path not in self._names:
                self._names[found.path] = f"media/template{len(self._names) + 1}.{extension}"
                self._pictures[f"word/{self._names[found.path]}"] = self._source.read(found.path)
            links[name] = self._names[found.path]
            return True

        return clean(root, take_picture), tuple(links.items())

    def _lists(self, users: list[Element]) -> tuple[str, str]:
        """The definitions that `users` refer to, such as numbered headings', under ids past the writer's."""
        numbering, _ = self._cleaned("numbering")
        concrete = {each.get("w:numId"): each for each in numbering.iter("w:num")}
        abstract = {each.get("w:abstractNumId"): each for each in numbering.iter("w:abstractNum")}
        concrete_ids: dict[str, str] = {}
        abstract_ids: dict[str, str] = {}
        for use in (use for user in users for use in user.iter("w:numId")):
            old = use.get("w:val", "")
            if (base := value(concrete.get(old), "w:abstractNumId")) in abstract:
                abstract_ids.setdefault(base, str(MOST_LISTS + 1 + len(abstract_ids)))
                concrete_ids.setdefault(old, str(MOST_LISTS + 1 + len(concrete_ids)))
            use.set("w:val", concrete_ids.get(old, "0"))
        for old, new in abstract_ids.items():
            abstract[old].set("w:abstractNumId", new)
        for old, new in concrete_ids.items():
            concrete[old].set("w:numId", new)
            for base_use in concrete[old].iter("w:abstractNumId"):
                base_use.set("w:val", abstract_ids.get(base_use.get("w:val", ""), "0"))
        return (
            "".join(markup(abstract[old]) for old in abstract_ids),
            "".join(markup(concrete[old]) for old in concrete_ids),
        )


def _page_set_up(section: Element) -> Element:
    section[:] = [child for child in section if not child.tag.endswith("Reference")]
    holder = Element("w:body")
    holder.append(section)
    clean(holder)
    # Some programs write fractions or units, which Word's schema does not take.
    for child in section:
        if child.tag in ("w:pgSz", "w:pgMar"):
            for name in child.attrib.keys() - {"w:orient", "w:code"}:
                child.set(name, str(twips(points(section, child.tag, name, 0))))
    return section
