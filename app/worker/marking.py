"""Wrapping stretches of a rendered message's text, such as search hits, without disturbing its markup."""

from collections.abc import Callable, Iterable, Iterator

from worker.html_events import Tag, events_of, html_of

_WITHIN_A_LINE = {"a", "b", "code", "del", "em", "i", "mark", "s", "span", "strong", "sub", "sup"}
# An HTML element within one of these would break it.
_PASSED_OVER = {"math", "svg"}

# Where it starts and ends in the text, and the start tag to put around it.
Stretch = tuple[int, int, Tag]


def wrap(html: str, find: Callable[[str], Iterable[Stretch]]) -> str:
    """`find` gets the text without tags, and yields stretches in order. One may run across tags."""
    events = events_of(html)
    texts = list(_texts(events))
    stretches = iter(find("".join(texts)))
    stretch = next(stretches, None)
    wrapped: list[Tag | str] = []
    offset = 0
    for event, text in zip(events, texts, strict=True):
        at = 0
        while event is text and stretch and stretch[0] < offset + len(text):
            start, end, tag = max(0, stretch[0] - offset), max(0, stretch[1] - offset), stretch[2]
            if inside := text[start:end]:
                wrapped += [text[at:start], tag, inside, Tag(tag.name, {}, "</")]
                at = end
            if end > len(text):
                break
            stretch = next(stretches, None)
        wrapped.append(text[at:] if at else event)
        offset += len(text)
    return html_of(wrapped)


def _texts(events: list[Tag | str]) -> Iterator[str]:
    """What each event adds to the text that is searched."""
    depth = 0
    for event in events:
        if isinstance(event, str):
            yield "" if depth else event
            continue
        if event.name in _PASSED_OVER and event.ending == ">":
            depth += 1 if event.opening == "<" else -1
        yield "" if depth or event.name in _WITHIN_A_LINE else "\n"
