"""Files that no export's reader knows, as saved pages, transcripts or single answers.

Whether such a file holds a chat shows only once it is read. So it is read while scanning, and its record is
the finished conversation. The readers load on first use, which an export never pays for.
"""

import re
from contextlib import suppress

import msgspec

from chatbinder.files import File, FileIndex
from chatbinder.intake import kinds
from chatbinder.intake.streams import as_utf8
from chatbinder.intake.unpack import Candidate
from chatbinder.model import Conversation
from chatbinder.patterns import regex
from chatbinder.readers.reader import Json, Origin, Reader
from chatbinder.readers.shared.refusal import NoChatError

STANDARD_INPUT = "-"
PASTE_SCHEMA = "chatbinder/paste@1"

_PAGE_NAME = regex(r"\.x?html?$", re.I)
_WHOLE_PAGE = regex(rb"<(?:!doctype html|html|head)\b", re.I)
_HTML = regex(rb"<(?:meta|body|div|p|main|article|section|span|h[1-6]|table|pre|[ou]l)[\s>]", re.I)


def documents_in(candidate: Candidate, index: FileIndex) -> list[Conversation]:
    """Raises NoChatError or OSError. What the person did not choose by itself must be plainly a chat."""
    file, kind = candidate.file, candidate.kind
    is_markdown = kinds.MARKDOWN_NAME.search(file.name)
    is_text = is_markdown or (kinds.TEXT_NAME.search(file.name) and kind != "json")
    head = b"".join(as_utf8(iter([file.read(kinds.HEAD_BYTES)])))
    is_page = kind == "page" or (kind == "html" and _WHOLE_PAGE.search(head) and not is_markdown)
    is_fragment = kind == "html" and not is_text and bool(_HTML.search(head))
    if not (candidate.picked or is_page or is_fragment or is_text):
        return []
    from chatbinder.readers.clipboard import read_paste
    from chatbinder.readers.pages.page import read_page
    from chatbinder.readers.texts.text import read_text, tidied
    from chatbinder.readers.texts.transcripts import read_transcript

    if is_fragment and not _PAGE_NAME.search(file.name):
        # Some exporters open their Markdown with a logo or a comment.
        is_fragment = not read_transcript(tidied(head.decode(errors="replace")), strictly=True)
    if file.path == STANDARD_INPUT and (not is_page or b"StartFragment" in head):
        return [read_paste({"text/html" if is_page or is_fragment else "text/plain": file.text()})]
    if is_page or is_fragment:
        return [read_page(file, index, only_chats=not candidate.picked)]
    if is_text:
        return read_text(file, index, only_chats=not candidate.picked)
    if kind != "json":
        # A transcript under any name.
        with suppress(NoChatError):
            return read_text(file, index, only_chats=not candidate.picked)
    return []


def is_misread(file: File, conversations: list[Conversation]) -> bool:
    """Whether they have a replacement character that the file has not, as a legacy encoding gives."""
    mark = "\ufffd".encode()
    return mark in msgspec.json.encode(conversations) and mark not in file.read()


def record_of(conversation: Conversation) -> Json:
    return {"conversation": msgspec.to_builtins(conversation)}


def _read(record: Json, origin: Origin) -> Conversation:
    return msgspec.convert(record["conversation"], Conversation)


def _read_paste(record: Json, origin: Origin) -> Conversation:
    from chatbinder.readers.paste import read_record

    return read_record(record)


PASTE_READER = Reader("paste", lambda value: value.get("schema") == PASTE_SCHEMA, _read_paste)
READER = Reader("document", lambda value: False, _read, syntax="document")
