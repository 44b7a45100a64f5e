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
    pieces = list(_pieces(events_of(html)))
    stretches = iter(find("".join(text for text, _ in pieces)))
    stretch = next(stretches, None)
    wrapped: list[Tag | str] = []
    offset = 0
    for text, whole in pieces:
        at, around = 0, None
        while stretch and stretch[0] < offset + len(text):
            start, end, tag = max(0, stretch[0] - offset), max(0, stretch[1] - offset), stretch[2]
            if not whole and text[start:end]:
                wrapped += [text[at:start], tag, text[start:end], Tag(tag.name, {}, "</")]
                at = end
            elif whole and _is_formula(whole[0]):
                around = tag
            if end > len(text):
                break
            stretch = next(stretches, None)
        wrapped += [around, *whole, Tag(around.name, {}, "</")] if around else whole or [text[at:]]
        offset += len(text)
    return html_of(wrapped)


def _is_formula(event: Tag | str) -> bool:
    return isinstance(event, Tag) and "data-tex" in event.attributes


def _pieces(events: list[Tag | str]) -> Iterator[tuple[str, list[Tag | str]]]:
    """What each piece adds to the text that is searched and, unless it is plain text, its events."""
    rest = iter(events)
    for event in rest:
        if isinstance(event, str):
            yield event, []
        elif _is_formula(event):
            yield f" {event.attributes['data-tex']} ", _element(event, rest)
        elif event.name in _PASSED_OVER and event.ending == ">":
            yield "\n", _element(event, rest)
        else:
            yield "" if event.name in _WITHIN_A_LINE else "\n", [event]


def _element(start: Tag, rest: Iterator[Tag | str]) -> list[Tag | str]:
    events: list[Tag | str] = [start]
    depth = 1
    while depth:
        events.append(event := next(rest))
        if isinstance(event, Tag) and event.name == start.name and event.ending == ">":
            depth += 1 if event.opening == "<" else -1
    return events
