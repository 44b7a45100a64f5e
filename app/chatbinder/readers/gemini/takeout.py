"""A conversation from the grouped turns of Takeout's log."""

import re
import unicodedata
from collections import Counter
from itertools import groupby
from urllib.parse import unquote

import msgspec

from chatbinder.files import File, FileIndex
from chatbinder.markup.fences import fences
from chatbinder.model import (
    Artifact,
    Attachment,
    Conversation,
    Gap,
    Image,
    Message,
    Notice,
    Part,
    Source,
    Text,
)
from chatbinder.patterns import regex
from chatbinder.readers.gemini.activity import Activity
from chatbinder.readers.reader import Json, Origin
from chatbinder.readers.shared.assemble import assemble
from chatbinder.readers.shared.files import embedded_file, file_part
from chatbinder.readers.shared.from_html import Picture, to_blocks
from chatbinder.readers.shared.ids import id_from
from chatbinder.readers.shared.parts import left_out_notices, text_parts
from chatbinder.readers.shared.tree import chain

PLATFORM = "google-gemini"

_WEB = ("http://", "https://")
_GEM = regex(r"gemini\.google\.com/(?:u/\d+/)?gems?/(?:view/|edit/)?([\w-]*)")
_GEM_NOTICE = regex(r" was used in this chat\b.*", re.S)
_STORED_NAME = regex(r"(.*)(-[0-9a-f]{16})(\.\w+)?")
_ON_DISK = regex(r"(?:\s?\(\d+\))?(?:\.\w+)*")
# An interactive widget is logged as a canvas, nearly all of which is the script that runs any widget.
_WIDGET = regex(r"<title>\s*Generated widgets?\s*</title>", re.I)
_HEAD_LENGTH = 3000


def read(record: Json, origin: Origin) -> Conversation:
    turns = msgspec.convert(record["turns"], list[Activity])
    messages: list[Message] = []
    notices = [] if record["linked"] else [Notice("guessed_grouping")]
    for turn in turns:
        messages += _exchange(turn, origin.index)
        if turn.unread_time:
            notices.append(Notice("unread_time", turn.unread_time))
        if turn.guessed_zone:
            notices.append(Notice("guessed_zone", turn.guessed_zone))
    notices += left_out_notices(Counter(activity=sum(turn.skipped for turn in turns)))
    url = f"https://gemini.google.com/app/{record['id']}" if record["linked"] else ""
    return assemble(
        PLATFORM, record["id"], None, chain(messages), url=url, project=_gem(turns), notices=notices
    )


def _gem(turns: list[Activity]) -> str:
    for turn in turns:
        for text, address in turn.subtitles:
            if gem := _GEM.search(address):
                name, noticed = _GEM_NOTICE.subn("", text)
                return name.strip() if noticed else gem[1] or text
    return ""


def _uploads(turn: Activity) -> dict[str, str]:
    """Original names by stored name."""
    lines = ((text, stored) for text, stored in turn.subtitles if stored and not stored.startswith(_WEB))
    named = {stored: text.lstrip("-").strip() for text, stored in lines}
    return named | {stored: _original_name(stored) for stored in turn.previews if stored not in named}


def _original_name(stored: str) -> str:
    parts = _STORED_NAME.fullmatch(stored)
    return parts[1] + (parts[3] or "") if parts else stored


def _exchange(turn: Activity, index: FileIndex) -> list[Message]:
    uploads = _uploads(turn)
    asked = text_parts(turn.title)
    asked += [file_part(name or stored, _find(stored, index)) for stored, name in uploads.items()]
    shown = set(uploads)
    answered: list[Part] = []
    for html in turn.answers:
        parts = _answer(html, index, shown)
        answered += [Gap(Notice("alternative")), *parts] if answered and parts else parts
    # A file that is neither an upload nor in the answer's HTML, such as a video, came with the answer.
    rest = [file_part(_original_name(name), _find(name, index)) for name in turn.files if name not in shown]
    (answered if turn.answers else asked).extend(rest)
    if turn.answers and not asked:
        # A prompt with no words was a file or a recording. Without it, two answers would read as one.
        asked.append(Gap(Notice("missing_file")))
    answered += [_canvas(title, text) for title, text in turn.canvases]
    sources = [
        Source(address, text)
        for text, address in turn.subtitles
        if address.startswith(_WEB) and not _GEM.search(address)
    ]
    # In the HTML form, the lines after a prompt's first cannot always be told from the log's own.
    id_ = id_from(turn.time, turn.title.strip().partition("\n")[0])
    answered = answered or [Gap(Notice("no_answer"))]
    return [
        Message(f"{id_}-prompt", "user", asked, time=turn.time),
        Message(f"{id_}-answer", "assistant", answered, time=turn.time, sources=sources),
    ]


def _answer(html: str, index: FileIndex, shown: set[str]) -> list[Part]:
    parts: list[Part] = []
    for is_text, run in groupby(to_blocks(html), lambda block: isinstance(block, str)):
        if is_text:
            parts.append(Text("\n\n".join(map(str, run))))
        else:
            parts += [_picture(block, index, shown) for block in run if isinstance(block, Picture)]
    return parts


def _picture(picture: Picture, index: FileIndex, shown: set[str]) -> Image | Attachment:
    # A web picture that the app fetched for itself: the tag points to nothing.
    if not picture.source or picture.source.startswith("image_agent_tag_"):
        return Image(alt=picture.alt)
    if picture.source.startswith("data:"):
        return file_part(picture.alt, embedded_file("picture", picture.source), "image/png", alt=picture.alt)
    stored = unquote(picture.source)
    shown.add(stored)
    return file_part(stored, _find(stored, index), alt=picture.alt)


def _find(stored: str, index: FileIndex) -> File | None:
    """On disk a file may lack its extension, have another, or carry "(1)"."""
    name = stored.rpartition("/")[2]
    stem = name.rpartition(".")[0] or name
    if exact := index.named(name):
        return exact[0]
    stem_length = len(unicodedata.normalize("NFC", stem))
    similar = (
        file
        for file in index.starting(stem)
        if _ON_DISK.fullmatch(unicodedata.normalize("NFC", file.name), stem_length)
    )
    return next(similar, None) if stem else None


def _canvas(title: str, text: str) -> Part:
    if not text.strip() or text.startswith("http://googleusercontent.com/"):
        return Gap(Notice("cut_off", title or "Canvas"))
    if _WIDGET.search(text, 0, _HEAD_LENGTH):
        return Gap(Notice("unsupported_content", title or "widget"))
    for fence in fences(text)[:1]:
        if not text[: fence.start].strip() and not text[fence.end :].strip():
            code = text[fence.start :].partition("\n")[2].rstrip()
            if fence.closing_lead is not None:
                code = code.rpartition("\n")[0]
            return Artifact(title, code.rstrip("\n"), fence.info.strip())
    return Artifact(title, text)
