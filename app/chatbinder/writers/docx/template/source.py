"""A template's package, read within the limits, and its XML, under the prefixes that the writer declares."""

import io
import posixpath
import zipfile
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from chatbinder import limits
from chatbinder.writers.docx.parts import PREFIXES
from chatbinder.writers.shared.office.package import attribute, escape

MOST_BYTES = 50 * limits.MIB
# Of the parts that are used, once inflated. Word's styles with every built-in one take under 1 MiB.
_MOST_XML_BYTES = 16 * limits.MIB
_MOST_ELEMENTS = 300_000
_DEEPEST = 100
# What a .doc and a password-protected .docx both start with.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_BY_ADDRESS = {address: f"{prefix}:" for prefix, address in PREFIXES.items()} | {
    "http://www.w3.org/XML/1998/namespace": "xml:"
}


class UnusableError(Exception):
    """`code` is a key of the problems catalogue."""

    def __init__(self, code: str, detail: object = "") -> None:
        super().__init__(code)
        self.code, self.detail = code, detail


class Related(NamedTuple):
    kind: str
    path: str


class Source:
    def __init__(self, data: bytes) -> None:
        if len(data) > MOST_BYTES:
            raise UnusableError("template_too_large", MOST_BYTES // limits.MIB)
        if not data.startswith(b"PK"):
            raise UnusableError("template_old" if data.startswith(_COMPOUND_FILE) else "template_not_word")
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        except Exception:  # zipfile raises whatever a damaged directory leads it to.
            raise UnusableError("template_damaged") from None
        # Part names are alike whatever their case (ECMA-376 part 2, 6.2.2.3).
        self._members = {member.filename.lower(): member for member in self._archive.infolist()}
        self._bytes = self._xml_bytes = self._elements = 0

    def read(self, path: str) -> bytes:
        member = self._members.get(path)
        # Only these two methods are allowed in a package, and only they are inflated a piece at a time.
        if not member or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise UnusableError("template_damaged")
        self._bytes += member.file_size
        if self._bytes > MOST_BYTES:
            raise UnusableError("template_too_large", MOST_BYTES // limits.MIB)
        try:
            with self._archive.open(member) as stream:
                return stream.read(member.file_size + 1)
        except Exception:
            raise UnusableError("template_damaged") from None

    def parse(self, path: str) -> Element:
        data = self.read(path)
        self._xml_bytes += len(data)
        if self._xml_bytes > _MOST_XML_BYTES:
            raise UnusableError("template_too_complex")
        builder = _Builder(_MOST_ELEMENTS - self._elements)
        parser = XMLParser(target=builder)
        try:
            parser.feed(data)
            root: Element = parser.close()
        except (ParseError, LookupError, ValueError):
            raise UnusableError("template_damaged") from None
        self._elements += builder.count
        return root

    def related(self, path: str) -> dict[str, Related]:
        """The parts that one refers to, by relationship id. What lies outside the package is not listed."""
        folder, name = posixpath.split(path)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        return {
            link.get("Id", ""): Related(
                link.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join("/", folder, unquote(link.get("Target", ""))))[1:].lower(),
            )
            for link in (self.parse(listing) if listing in self._members else ())
            if link.get("TargetMode", "Internal") == "Internal"
        }


def _prefixed(name: str) -> str:
    """As "w:p". A name in a namespace that is not ours keeps its "{address}"."""
    address, _, local = name[1:].partition("}")
    return _BY_ADDRESS[address] + local if address in _BY_ADDRESS else name


class _Builder(TreeBuilder):
    def __init__(self, most: int) -> None:
        super().__init__()
        self._most = most
        self.count = self._depth = 0

    def doctype(self, *_: object) -> None:
        raise UnusableError("template_damaged")

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        self.count += 1
        self._depth += 1
        if self.count > self._most or self._depth > _DEEPEST:
            raise UnusableError("template_too_complex")
        named = ((_prefixed(name), value) for name, value in attributes.items())
        return super().start(_prefixed(tag), {name: value for name, value in named if name[0] != "{"})

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        return super().end(_prefixed(tag))


def find(parent: Element | None, *path: str) -> Element | None:
    """ElementTree's own paths would take the prefixes for namespaces to look up."""
    for tag in path:
        parent = None if parent is None else next((child for child in parent if child.tag == tag), None)
    return parent


def value(parent: Element | None, *path: str, name: str = "w:val") -> str:
    found = find(parent, *path)
    return "" if found is None else found.get(name, "")


def markup(node: Element) -> str:
    attributes = "".join(f' {name}="{attribute(text)}"' for name, text in node.items())
    content = inner_markup(node)
    return f"<{node.tag}{attributes}>{content}</{node.tag}>" if content else f"<{node.tag}{attributes}/>"


def inner_markup(node: Element) -> str:
    return "".join(map(markup, node)) if len(node) else escape(node.text or "")
