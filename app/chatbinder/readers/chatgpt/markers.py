"""The markers inside an answer: citations, the names of things, link lists, formulas and widgets."""

import re
from collections.abc import Callable

from chatbinder.markup.prose import code_spans, map_prose
from chatbinder.model import Gap, Image, Notice, Part, Source, Text
from chatbinder.patterns import regex
from chatbinder.readers.chatgpt.references import References, kind_of_marker, source_of, sources_of
from chatbinder.readers.reader import Json
from chatbinder.readers.shared.addresses import without_tracker
from chatbinder.readers.shared.citations import Piece, stitch
from chatbinder.readers.shared.fields import as_dict, as_dicts, as_list, as_str, dig, embedded_json
from chatbinder.readers.shared.markdown import escaped, markdown_link
from chatbinder.readers.shared.sources import web_source

# U+E200 opens a marker, U+E202 parts its arguments and U+E201 closes it.
_PRIVATE_MARKER = regex(
    r"\ue200(?:[\w-]*+(?:\ue202[^\ue200\ue201]*+)?\ue201"
    # One that was cut short ends with its last token, or with the line that its JSON is on.
    r"|[a-z_]++(?>\ue202(?:[\[{][^\n\ue200]*+|[0-9A-Za-z-]*+))++|[a-z_]*+\Z)"
)
_MARKER = regex(
    _PRIVATE_MARKER.pattern + r"|【[^【】†\n]*+†[^【】\n]*+】|:contentReference\[oaicite:\d++\]\{index=\d++\}"
)
_PRIVATE = regex("[\ue200-\ue20f]")
_MARKER_OR_STRAY = regex(f"({_MARKER.pattern})|{_PRIVATE.pattern}")
_CITING = ("cite", "filecite")
_RESULT_TOKEN = regex(r"turn\d+[a-z_]+\d+")


def has_markers(text: str) -> bool:
    return _has_public_markers(text) or _count_private(text) > 0


def _has_public_markers(text: str) -> bool:
    return "†" in text or ("[" in text and ":contentReference[" in text)


def _count_private(text: str) -> int:
    """At least the number of U+E200 to U+E20F, several times sooner than a pattern finds one."""
    return 0 if text.isascii() else text.encode(errors="ignore").count(b"\xee\x88")


def _without_strays(text: str, markers: list[re.Match[str]]) -> str:
    # U+E203 and U+E204 enclose ordinary prose.
    text = text.replace("\ue203", "").replace("\ue204", "")
    within = _count_private("".join(marker[0] for marker in markers))
    return text if _count_private(text) == within else _MARKER_OR_STRAY.sub(r"\1", text)


def resolve_markers(
    text: str,
    metadata: Json,
    listed: list[Source],
    notices: list[Notice],
    edit: Callable[[str], str] = str,
) -> list[Part]:
    """The parts of an answer. `edit` may rewrite the text once the markers' positions have been used."""
    if not (metadata.get("content_references") or metadata.get("citations") or has_markers(text)):
        text = _untracked(edit(text))
        return [Text(text)] if text.strip() else []
    pattern = _MARKER if _has_public_markers(text) else _PRIVATE_MARKER
    markers = list(pattern.finditer(text))
    references = References(markers, metadata)
    listed += references.unplaced
    text = _untracked(edit(_without_strays(text, markers)))
    code = code_spans(text)[::-1] if pattern is _MARKER else []

    def resolve(marker: re.Match[str]) -> list[Piece]:
        reference = references.take(marker[0])
        kind = kind_of_marker(marker[0])
        if kind not in _CITING:
            return _pieces(kind, marker[0].rstrip("\ue201").split("\ue202")[1:], reference)
        if sources := sources_of(reference):
            return [*sources]
        while code and code[-1][1] <= marker.start():
            code.pop()
        if marker[0][0] != "\ue200" and code and code[-1][0] < marker.start():
            return [marker[0]]
        if not references.unplaced:
            notices.append(Notice("unresolved_citation"))
        return []

    return stitch(text, pattern.finditer(text), resolve, listed)


def without_markers(text: str) -> str:
    """The words alone, for text that has no place for a citation: a prompt, reasoning, a tool's result."""
    if not has_markers(text):
        return text
    parts = resolve_markers(text, {}, [], [])
    return "".join(part.text for part in parts if isinstance(part, Text))


def _untracked(text: str) -> str:
    return map_prose(text, without_tracker) if "=" in text and "utm_source=" in text else text


def _pieces(kind: str, arguments: list[str], reference: Json) -> list[Piece]:
    payload = embedded_json(arguments[0]) if arguments and arguments[0][:1] in ("[", "{") else None
    if kind in ("entity", "product_entity"):
        name = as_str(payload[1]) if isinstance(payload, list) and len(payload) > 1 else ""
        name = name or as_str(reference.get("name") or dig(reference, "product", "title"))
        return [escaped(name) or _alt(reference)]
    if kind in ("url", "link", "video") and arguments:
        return [_link(arguments, reference)]
    if kind == "navlist":
        return _link_list(arguments, reference)
    if kind == "products":
        return _products(payload, reference)
    if kind in ("i", "image_group"):
        return _pictures(payload, reference)
    if kind == "genui":
        return _widgets(payload)
    if kind == "memcite" or not kind:
        return []
    if words := _alt(reference):
        return [words]
    return [*sources_of(reference)] or [Gap(Notice("unsupported_content", kind[:40]))]


def _alt(reference: Json) -> str:
    return _PRIVATE.sub("", without_tracker(_MARKER.sub("", as_str(reference.get("alt")))))


def _link(arguments: list[str], reference: Json) -> str:
    label = "" if _RESULT_TOKEN.fullmatch(arguments[0]) else arguments[0]
    item = as_dict(reference.get("item"))
    for url in (*arguments[1:], reference.get("url"), item.get("url")):
        if (source := web_source(as_str(url))) and source.url:
            return markdown_link(Source(source.url, label or as_str(reference.get("title")) or source.title))
    return _alt(reference) or label


def _bullets(items: list[str], heading: str = "") -> list[Piece]:
    blocks = [f"**{escaped(heading)}**" if heading.strip() else "", "\n".join(f"- {item}" for item in items)]
    return ["\n" + "\n\n".join(filter(None, blocks)) + "\n\n"]


def _link_list(arguments: list[str], reference: Json) -> list[Piece]:
    heading = as_str(reference.get("title")) or "".join(arguments[:1])
    links = [
        markdown_link(source) for item in as_dicts(reference.get("items")) if (source := source_of(item))
    ]
    return _bullets(links, heading) if links else [Gap(Notice("unresolved_citation", heading))]


def _products(payload: object, reference: Json) -> list[Piece]:
    selections = map(as_list, as_list(dig(payload, "selections")))
    names = [escaped(as_str(selection[1])) for selection in selections if len(selection) > 1]
    products = [markdown_link(s) for item in as_dicts(reference.get("products")) if (s := source_of(item))]
    return (
        _bullets(names or products) if names or products else [Gap(Notice("unsupported_content", "products"))]
    )


def _pictures(payload: object, reference: Json) -> list[Piece]:
    pictures: list[Piece] = []
    for entry in as_dicts(reference.get("images")):
        image = as_dict(entry.get("image_result")) or entry
        url = as_str(image.get("content_url") or image.get("url") or image.get("thumbnail_url"))
        if (source := web_source(url, as_str(image.get("title")))) and source.url:
            pictures.append(Image(alt=source.title, url=source.url))
    query = dig(payload, "query")
    searched = ", ".join(map(as_str, query)) if isinstance(query, list) else as_str(query)
    return pictures or [Gap(Notice("missing_file", f"web images ({searched})" if searched else "web images"))]


def _widgets(payload: object) -> list[Piece]:
    """A formula's key varies from one release to the next, but always names math."""
    pieces: list[Piece] = []
    for key, widget in as_dict(payload).items():
        formula = as_str(dig(widget, "content")).strip() if "math" in key else ""
        name = as_str(dig(widget, "title") or dig(widget, "content", "meta", "title")) or key
        pieces.append(f"\\[{formula}\\]" if formula else Gap(Notice("unsupported_content", name)))
    return pieces or [Gap(Notice("unsupported_content", "widget"))]
