"""Search results as sources."""

from collections.abc import Iterable

from chatbinder.model import Source
from chatbinder.readers.reader import Json
from chatbinder.readers.shared.fields import as_str


def source_of(result: Json) -> Source:
    return Source(
        as_str(result.get("url") or result.get("uri") or result.get("link")),
        as_str(result.get("title") or result.get("name")),
    )


def distinct(sources: Iterable[Source]) -> list[Source]:
    """The first source of each address, less those with neither address nor title."""
    kept: dict[str, Source] = {}
    for source in sources:
        kept.setdefault(source.url or source.title, source)
    return [source for key, source in kept.items() if key]


def listed(sources: Iterable[Source]) -> str:
    """Sources as the text of a search tool's result."""
    return "\n".join(f"{source.title} {source.url}".strip() for source in distinct(sources))
