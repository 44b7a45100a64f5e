"""The HTML writer's output as a flat list of tags and text."""

from dataclasses import dataclass
from html import escape
from html.parser import HTMLParser


@dataclass(slots=True)
class Tag:
    name: str
    attributes: dict[str, str | None]
    # "</" makes it an end tag, and "/>" an element with no content.
    opening: str = "<"
    ending: str = ">"

    def __str__(self) -> str:
        attributes = (
            f" {name}" if value is None else f' {name}="{escape(value)}"'
            for name, value in self.attributes.items()
        )
        return f"{self.opening}{self.name}{''.join(attributes)}{self.ending}"


def events_of(html: str) -> list[Tag | str]:
    """Text comes unescaped."""
    parser = _Parser()
    parser.feed(html)
    parser.close()
    return parser.events


def html_of(events: list[Tag | str]) -> str:
    return "".join(escape(event, quote=False) if isinstance(event, str) else str(event) for event in events)


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.events: list[Tag | str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.events.append(Tag(tag, dict(attrs)))

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.events.append(Tag(tag, dict(attrs), ending="/>"))

    def handle_endtag(self, tag: str) -> None:
        self.events.append(Tag(tag, {}, opening="</"))

    def handle_data(self, data: str) -> None:
        self.events.append(data)
