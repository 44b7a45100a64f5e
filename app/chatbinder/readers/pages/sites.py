"""The sites of sites.toml, and which of them a page is from."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from chatbinder.patterns import regex
from chatbinder.readers.pages.dom import Document
from chatbinder.readers.pages.selectors import Selector

_NOTHING = Selector()
_HOST_AND_PATH = regex(r"https?://(?:www\.)?([\w.-]+)(/[^?#\s]*)?", re.I)
_CHAT_ID = regex(r"/(?:u?c|chats?|conversation|app|shares?|s|search|session|gem/[\w-]+)/([\w.%=-]{8,})/?$")


@dataclass(frozen=True, slots=True)
class Site:
    platform: str
    hosts: Sequence[str] = ()
    name: str = ""
    name_first: bool = False
    sign: Selector = _NOTHING
    title: Selector = _NOTHING
    prompt: Selector = _NOTHING
    answer: Selector = _NOTHING
    other_prompt: Selector = _NOTHING
    other_answer: Selector = _NOTHING
    words: Selector = _NOTHING
    line: Selector = _NOTHING
    thinking: Selector = _NOTHING
    code: Selector = _NOTHING
    code_label: Selector = _NOTHING
    inline_code: Selector = _NOTHING
    citation: Selector = _NOTHING
    picture: Selector = _NOTHING
    file: Selector = _NOTHING
    skip: Selector = _NOTHING
    message_id: Sequence[str] = ()
    model: str = ""
    row: Selector = _NOTHING
    row_number: str = ""
    row_count: str = ""
    first_row: int = 1
    placeholder: Selector = _NOTHING


@cache
def sites() -> tuple[Site, ...]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    for table in tables.values():
        table |= {
            key: Selector(value) for key, value in table.items() if Site.__annotations__[key] is Selector
        }
    return tuple(Site(platform, **table) for platform, table in tables.items())


@cache
def any_site() -> Site:
    """For a selection inside one message, which no longer shows where it is from."""
    code, inline_code, citation, skip = (
        Selector(",".join(getattr(site, key).source for site in sites()))
        for key in ("code", "inline_code", "citation", "skip")
    )
    return Site("", code=code, inline_code=inline_code, citation=citation, skip=skip)


def site_at(address: str) -> Site | None:
    found = _HOST_AND_PATH.match(address)
    return next((site for site in sites() if found and found[1].lower() in site.hosts), None)


def site_shown(document: Document) -> Site | None:
    return next((site for site in sites() if site.sign.among(document.elements)), None)


def chat_at(address: str) -> tuple[str, str]:
    """The id that a chat's address ends in, and the address without its query, which may grant access."""
    found = _HOST_AND_PATH.match(address)
    id_ = found and site_at(address) and _CHAT_ID.search(found[2] or "")
    return (id_[1], found[0]) if found and id_ else ("", "")
