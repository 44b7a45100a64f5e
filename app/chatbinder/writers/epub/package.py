"""The files around the chapters: the container, the package document and the contents (EPUB 3.3)."""

import hashlib
import uuid
from functools import cache
from pathlib import Path
from typing import NamedTuple

from chatbinder.locales import Labels
from chatbinder.patterns import regex
from chatbinder.writers.html.styles import stylesheet
from chatbinder.writers.shared.office.package import DECLARATION, Content, Member, escape, timestamp, zipped
from chatbinder.writers.shared.sheet import About
from chatbinder.writers.writer import Context

_CONTAINER = (
    f'{DECLARATION}<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container" version="1.0">'
    '<rootfiles><rootfile full-path="EPUB/book.opf" media-type="application/oebps-package+xml"/></rootfiles>'
    "</container>"
)
# The rules of a stylesheet that have a property that EPUB forbids, or a selector at which older readers stop.
_UNFIT_RULE = regex(r"(?m)^(?=[^{}]*:is\(|[^{}]*\{[^{}]*unicode-bidi)[^{}]*\{[^{}]*\}\n")


class Place(NamedTuple):
    """A line of the contents, at level 1 or 2."""

    text: str
    when: str
    target: str
    level: int = 1


@cache
def _css() -> bytes:
    own = stylesheet(str(Path(__file__).with_name("book.css")))
    return (own + _UNFIT_RULE.sub("", stylesheet("math.css"))).encode()


def page(path: str, title: str, body: str, labels: Labels) -> Member:
    language, direction = labels("language_tag"), ' dir="rtl"' * labels.rtl
    xml = (
        f'{DECLARATION}<!DOCTYPE html>\n<html xmlns="http://www.w3.org/1999/xhtml"'
        f' xmlns:epub="http://www.idpf.org/2007/ops" lang="{language}" xml:lang="{language}"{direction}>\n'
        f'<head><title>{escape(title)}</title><link rel="stylesheet" href="book.css"/></head>\n'
        f"<body>\n{body}</body>\n</html>\n"
    )
    return Member(path, "application/xhtml+xml", xml.encode(), "mathml" * ("<math " in body))


def bound(
    about: About,
    opening: list[Member],
    places: list[Place],
    chapters: list[Member],
    pictures: list[Member],
    context: Context,
) -> bytes:
    contents = _contents(places, context.labels)
    spine = [*opening, *[contents] * bool(opening), *chapters]
    members = [*opening, contents, *chapters, Member("book.css", "text/css", _css()), *pictures]
    ids = {member.path: f"item{number}" for number, member in enumerate(members, 1)}
    manifest = "".join(
        f'<item id="{ids[path]}" href="{path}" media-type="{media_type}"'
        + (f' properties="{properties}"/>\n' if properties else "/>\n")
        for path, media_type, _, properties in members
    )
    order = "".join(f'<itemref idref="{ids[member.path]}"/>' for member in spine)
    direction = ' page-progression-direction="rtl"' * context.labels.rtl
    package = (
        f'{DECLARATION}<package xmlns="http://www.idpf.org/2007/opf" version="3.0" unique-identifier="id">\n'
        f"{_metadata(about, spine, context)}<manifest>\n{manifest}</manifest>\n"
        f"<spine{direction}>{order}</spine>\n</package>\n"
    )
    # The media type comes first and is not compressed, so that the format can be told from the first bytes.
    files: dict[str, Content] = {
        "mimetype": b"application/epub+zip",
        "META-INF/container.xml": [_CONTAINER],
        "EPUB/book.opf": [package],
    }
    for path, media_type, content, _ in members:
        files[f"EPUB/{path}"] = content if media_type.startswith("image/") else [content]
    return zipped(files.items())


def _metadata(about: About, spine: list[Member], context: Context) -> str:
    # Made from the text, so that the same book has the same identifier, and no other has.
    digest = hashlib.sha256()
    for member in spine:
        digest.update(member.content)
    facts = {
        "title": about.title,
        "language": context.labels("language_tag"),
        "creator": about.author,
        "description": about.subject,
        "contributor": about.generator,
        "date": timestamp(about.created),
    }
    said = "".join(f"<dc:{name}>{escape(text)}</dc:{name}>\n" for name, text in facts.items() if text)
    return (
        '<metadata xmlns:dc="http://purl.org/dc/elements/1.1/">\n'
        f'<dc:identifier id="id">{uuid.uuid5(uuid.NAMESPACE_OID, digest.hexdigest()).urn}</dc:identifier>\n'
        f'{said}<meta property="dcterms:modified">{timestamp(context.now)}</meta>\n</metadata>\n'
    )


def _contents(places: list[Place], labels: Labels) -> Member:
    # Each line of the first level, with those below it.
    groups: list[list[str]] = []
    for text, when, target, level in places:
        date = when and f' <span class="quiet">{escape(when)}</span>'
        if level == 1 or not groups:
            groups.append([])
        groups[-1].append(f'<a href="{target}" dir="auto">{escape(text)}{date}</a>')
    items = (
        f"<li>{first}<ol><li>{'</li><li>'.join(below)}</li></ol></li>\n" if below else f"<li>{first}</li>\n"
        for first, *below in groups
    )
    title = labels("contents")
    listed = f"<h2>{escape(title)}</h2>\n<ol>\n{''.join(items)}</ol>"
    body = f'<nav epub:type="toc" role="doc-toc">{listed}</nav>\n'
    return page("contents.xhtml", title, body, labels)._replace(properties="nav")
