"""Finding the reference in a message's metadata that each marker of its text stands for."""

import re
from collections import defaultdict, deque

from chatbinder.model import Source
from chatbinder.patterns import regex
from chatbinder.readers.chatgpt.components import cite_markers
from chatbinder.readers.reader import Json
from chatbinder.readers.shared.fields import as_dict, as_dicts, as_size, as_str
from chatbinder.readers.shared.sources import web_source

# The kind of marker that a type of reference describes, where the names differ.
_KINDS = {
    "file": "filecite",
    "grouped_webpages": "cite",
    "grouped_webpages_model_predicted_fallback": "cite",
    "image_v2": "i",
    "nav_list": "navlist",
    "webpage": "cite",
    "webpage_extended": "cite",
}
_LINK_IN_ALT = regex(r"(?<!!)\[([^\[\]\n]*)\]\((https?://[^\s()]*(?:\([^\s()]*\)[^\s()]*)?)\)")


def kind_of_marker(marker: str) -> str:
    return marker[1:].partition("\ue202")[0].rstrip("\ue201") if marker[0] == "\ue200" else "cite"


class References:
    """Pairs markers with references while the text still has the offsets that the export counted."""

    def __init__(self, markers: list[re.Match[str]], metadata: Json) -> None:
        self._by_marker: defaultdict[str, deque[Json]] = defaultdict(deque)
        # The sources that belong to the message as a whole, or to a marker that cannot be identified.
        self.unplaced: list[Source] = []
        references = as_dicts(metadata.get("content_references"))
        by_text: dict[str, Json] = {}
        nameless: defaultdict[str, list[Json]] = defaultdict(list)
        for reference in references:
            kind = as_str(reference.get("type"))
            if kind in ("hidden", "attribution", "sources_footnote"):
                continue
            if matched := as_str(reference.get("matched_text")):
                by_text.setdefault(cite_markers(matched), reference)
            else:
                nameless[_KINDS.get(kind, kind)].append(reference)
        citations = as_dicts(metadata.get("citations"))
        cited = _cited_at(markers, citations)
        found = [
            by_text.get(marker[0]) or cited.get(marker.start())
            if marker[0][0] == "\ue200"
            # A dagger's number is reused for other pages, so its position says more than its text.
            else cited.get(marker.start()) or by_text.get(marker[0])
            for marker in markers
        ]
        _pair_in_order(markers, found, nameless)
        for marker, paired in zip(markers, found, strict=True):
            self._by_marker[marker[0]].append(paired or {})
        placed = {id(paired) for paired in found}
        rest = [r for r in references if as_str(r.get("matched_text")) not in self._by_marker]
        if not all(found) or not references:
            rest += [as_dict(citation.get("metadata")) for citation in citations]
        self.unplaced = [s for r in rest if id(r) not in placed and _cites(r) for s in sources_of(r)]

    def take(self, marker: str) -> Json:
        """The reference of the next marker with this text, or an empty one."""
        waiting = self._by_marker.get(marker)
        return waiting.popleft() if waiting else {}


def _cites(reference: Json) -> bool:
    kind = as_str(reference.get("type"))
    return kind in ("sources_footnote", "") or _KINDS.get(kind, "i") != "i"


def _cited_at(markers: list[re.Match[str]], citations: list[Json]) -> dict[int, Json]:
    """The older list of citations, by the offset of the marker that each describes."""
    by_start = {as_size(entry.get("start_ix")) or 0: as_dict(entry.get("metadata")) for entry in citations}
    starts = [marker.start() for marker in markers]
    if len(citations) == len(starts) and not all(start in by_start for start in starts):
        ordered = sorted(citations, key=lambda entry: as_size(entry.get("start_ix")) or 0)
        return {start: as_dict(entry.get("metadata")) for start, entry in zip(starts, ordered, strict=True)}
    return by_start


def _pair_in_order(
    markers: list[re.Match[str]], found: list[Json | None], nameless: dict[str, list[Json]]
) -> None:
    waiting = defaultdict(list)
    for index, marker in enumerate(markers if nameless else ()):
        if not found[index]:
            waiting[kind_of_marker(marker[0])].append(index)
    for kind, indexes in waiting.items():
        if len(nameless.get(kind, ())) == len(indexes):
            for index, reference in zip(indexes, nameless[kind], strict=True):
                found[index] = reference


def source_of(page: Json) -> Source | None:
    url = as_str(page.get("url") or page.get("clicked_from_url") or page.get("cloud_doc_url"))
    return web_source(url, as_str(page.get("title") or page.get("name") or page.get("attribution")))


def sources_of(reference: Json) -> list[Source]:
    """Every page or file that a reference names."""
    pages = []
    for item in as_dicts(
        reference.get("items") or reference.get("fallback_items") or reference.get("sources")
    ):
        pages += [item, *as_dicts(item.get("supporting_websites"))]
    sources = [source for page in pages or [reference] if (source := source_of(page))]
    if sources:
        return sources
    links = _LINK_IN_ALT.findall(as_str(reference.get("alt")))
    return [source for title, url in links if (source := web_source(url, title))]
