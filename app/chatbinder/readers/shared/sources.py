"""Web pages and search results as tidy sources."""

import html
import re
from collections.abc import Iterable

from chatbinder.model import Source
from chatbinder.patterns import regex
from chatbinder.readers.reader import Json
from chatbinder.readers.shared.addresses import is_public, without_tracker
from chatbinder.readers.shared.fields import as_str

_HOST = regex(r"https?://(?:[^/?#@]*@)?(?:www\.)?([^/?#:]*)", re.IGNORECASE)
_LONGEST_TITLE = 200


def web_source(url: str, title: str = "") -> Source | None:
    """A source titled on one line, by its host if need be. Only a public web address is kept."""
    # A text fragment scrolls to a quotation, and would make one page count as many sources.
    url = without_tracker(url.strip().partition(":~:")[0].removesuffix("#"))
    title = "" if _HOST.match(title) else " ".join(html.unescape(title).split())
    if len(title) > _LONGEST_TITLE:
        title = title[:_LONGEST_TITLE].rstrip() + "…"
    if host := _HOST.match(url):
        return Source(url if is_public(url) else "", title or host[1])
    return Source("", title) if title else None


def source_of(result: Json) -> Source:
    """A search result. One that names nothing gives a blank source, since markers count by position."""
    url = as_str(result.get("url") or result.get("uri") or result.get("link"))
    return web_source(url, as_str(result.get("title") or result.get("name"))) or Source("")


def distinct(sources: Iterable[Source]) -> list[Source]:
    """The first source of each address, less those with neither address nor title."""
    kept: dict[str, Source] = {}
    for source in sources:
        kept.setdefault(source.url or source.title, source)
    return [source for key, source in kept.items() if key]


def page_list(pages: list[Json]) -> str:
    """The pages and files that a search looked at, as its result in place of their scraped text."""
    return "\n".join(f"{page.title} {page.url}".strip() for page in distinct(map(source_of, pages)))
