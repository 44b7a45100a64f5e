"""Where an export keeps what is not its chats. Each reader declares its platform's places."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from chatbinder.intake import kinds


@dataclass(frozen=True, slots=True)
class Places:
    """Verbose patterns, each of which matches from the start of any file's or folder's name in a path."""

    # Files that were attached to chats or made in them.
    uploads: str = ""
    # The same, but only in a folder that has a list of conversations.
    uploads_beside_chats: str = ""
    # What the reader looks up while it reads a conversation.
    tables: str = ""
    # Account data, which is never opened.
    account: str = ""
    # Projects, memories and the like.
    private: str = ""
    # Conversations, including kinds that no reader knows.
    chats: str = ""
    # A whole part of conversations that no reader knows.
    unread_parts: str = ""


class _Place:
    def __init__(self, patterns: Iterable[str], flags: int = 0) -> None:
        self._source, self._flags = "\n|".join(filter(None, patterns)) or "(?!)", flags

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(f"(?:^|/)(?:{self._source}\n)", re.VERBOSE | self._flags)

    def __call__(self, path: str) -> str:
        """The path as far as it is in this place, or nothing."""
        found = self._pattern.search(path)
        return path[: found.end()] if found else ""


class Layout:
    """The places of all platforms together, since files are sorted before any is recognised."""

    def __init__(self, places: list[Places]) -> None:
        self.upload = _Place(each.uploads for each in places)
        self.upload_beside_chats = _Place(each.uploads_beside_chats for each in places)
        self.table = _Place((each.tables for each in places), re.IGNORECASE)
        self.private = _Place((each.private for each in places), re.IGNORECASE)
        self.chats = _Place([rf"{kinds.CHAT_LIST}$", r"[^/]*\.jsonl$", *(each.chats for each in places)])
        self.unread_part = _Place(each.unread_parts for each in places)
        self._side = _Place((one for each in places for one in (each.account, each.tables)), re.IGNORECASE)

    def is_side_file(self, path: str) -> bool:
        """An export's account data, indexes and tables."""
        return not kinds.is_media(path) and bool(self._side(path))
