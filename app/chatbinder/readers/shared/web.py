"""Tidy sources, Markdown links, and links into a sandbox that no longer exists."""

import html
import re
from urllib.parse import quote, unquote

from chatbinder.markup.prose import map_prose
from chatbinder.model import Source
from chatbinder.readers.reader import Json
from chatbinder.readers.shared.addresses import is_public
from chatbinder.readers.shared.fields import as_str
from chatbinder.readers.shared.links import listed

_HOST = re.compile(r"https?://(?:[^/?#@]*@)?(?:www\.)?([^/?#:]*)", re.IGNORECASE)
_TRACKER = re.compile(r"([?&])utm_source=(?:chatgpt\.com|openai)(?![\w%-]|\.\w)(&?)")
_MARKDOWN_PUNCTUATION = re.compile(r"[\\`*_\[\]<>$~]")
_UNSAFE_IN_TARGET = re.compile(r"[\s()<>\\|]")
_SANDBOX_LINK = re.compile(
    r"!?\[((?>[^\[\]\n]|\[[^\[\]\n]*+\])*+)\]\(<?(?:sandbox|computer):((?>[^()\n]|\([^()\n]*+\))*+)\)"
)
_LONGEST_TITLE = 200


def without_tracker(text: str) -> str:
    """Addresses without the parameter that tells a site which assistant sent the visitor."""
    return _TRACKER.sub(lambda found: found[1] if found[2] else "", text) if "utm_source=" in text else text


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


def page_list(pages: list[Json]) -> str:
    """The pages and files that a search looked at, as its result in place of their scraped text."""
    return listed(filter(None, (web_source(as_str(p.get("url")), as_str(p.get("title"))) for p in pages)))


def escaped(words: str) -> str:
    """Plain words as Markdown."""
    return _MARKDOWN_PUNCTUATION.sub(_escape, " ".join(words.split()))


def _escape(found: re.Match[str]) -> str:
    # Behind a backslash, a bracket would open a formula.
    return {"[": "(", "]": ")"}.get(found[0], "\\" + found[0])


def markdown_link(source: Source) -> str:
    target = _UNSAFE_IN_TARGET.sub(lambda found: quote(found[0]), source.url)
    return f"[{escaped(source.title)}]({target})" if target else escaped(source.title)


def unlink_sandbox(text: str) -> tuple[str, list[str]]:
    """`text` with links to the assistant's own files reduced to their labels, and those files' paths."""
    if "]" not in text or ("sandbox:" not in text and "computer:" not in text):
        return text, []
    paths: dict[str, None] = {}

    def label(link: re.Match[str]) -> str:
        paths["/" + unquote(link[2].strip("/> "))] = None
        return link[1]

    return map_prose(text, lambda prose: _SANDBOX_LINK.sub(label, prose)), list(paths)
