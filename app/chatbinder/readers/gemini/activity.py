"""One entry of Takeout's "My Activity" log, and how to take it from the JSON form."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from chatbinder.patterns import regex
from chatbinder.readers.reader import Json
from chatbinder.readers.shared.fields import as_dicts, as_list, as_str
from chatbinder.readers.shared.times import parse_time

# The brand survives translation, and other products' logs have the very same layout.
BRAND = regex(r"Gemini|Bard")
_CHAT_LINK = regex(r"(?:gemini|bard)\.google\.com/(?:u/\d+/)?(?:app|chat|gem/[\w-]+)/(?:c/)?(\w+)")


class Activity(Struct):
    # A verb and then the prompt, or the name of some other event. Once grouped, the prompt alone.
    title: str
    time: float | None
    # Seconds on the account's own clock, or 0: enough to sort and group by when the zone is unknown.
    clock: float
    # The lines under the title, as (text, address): uploads, a Gem, sources, counts or a canvas.
    subtitles: list[tuple[str, str]]
    # HTML. Several are alternatives.
    answers: list[str]
    # A turn from before a fork belongs to every fork.
    chats: list[str]
    # Stored names of files. Those of `previews` are the person's; those of `files` may be either side's.
    previews: list[str] = []
    files: list[str] = []
    # The date as printed, where it could not be read; and the zone, where it had to be assumed.
    unread_time: str = ""
    guessed_zone: str = ""
    # Of the events that were nearest to this prompt in time: canvases as (title, text), and how many others.
    canvases: list[tuple[str, str]] = []
    skipped: int = 0


def chat_ids(addresses: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(found for address in addresses for found in _CHAT_LINK.findall(address)))


def is_gemini(value: Json) -> bool:
    if "title" not in value or not ("time" in value or "safeHtmlItem" in value):
        return False
    return any(BRAND.search(as_str(name)) for name in [value.get("header"), *as_list(value.get("products"))])


def activities(values: Iterator[Json]) -> Iterator[Activity]:
    for value in values:
        if not is_gemini(value) and ("header" in value or "products" in value):
            continue
        time = parse_time(value.get("time"))
        links = [as_str(detail.get("url")) for detail in as_dicts(value.get("details"))]
        subtitles, items = as_dicts(value.get("subtitles")), as_dicts(value.get("safeHtmlItem"))
        yield Activity(
            title=as_str(value.get("title")),
            time=time,
            clock=time or 0,
            subtitles=[(as_str(line.get("name")), as_str(line.get("url"))) for line in subtitles],
            answers=[html for item in items if (html := as_str(item.get("html")))],
            chats=chat_ids([*links, as_str(value.get("titleUrl"))]),
            previews=[name] if (name := as_str(value.get("imageFile"))) else [],
            files=[name for name in map(as_str, as_list(value.get("attachedFiles"))) if name],
            unread_time="" if time else as_str(value.get("time")),
        )
