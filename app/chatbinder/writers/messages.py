"""The raw array: `{id, role, content}` for each turn, with optional times, sources, attachments and tools."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import filetype

from chatbinder.files import Resolve
from chatbinder.locales.clock import utc_stamp
from chatbinder.model import Attachment, Image, Part, ToolCall
from chatbinder.transcript.turns import Transcript, Turn
from chatbinder.writers.markdown.blocks import Blocks
from chatbinder.writers.markdown.message import joined_as_written
from chatbinder.writers.writer import Context

Json = dict[str, Any]


def pretty_json(value: object) -> bytes:
    return (json.dumps(value, ensure_ascii=False, indent=2) + "\n").encode()


class MessagesWriter:
    def __init__(self, context: Context) -> None:
        self._context = replace(context, attach=None)
        self._blocks = Blocks(self._context, str, "Thinking")
        self._messages: list[Json] = []

    def add(self, transcript: Transcript) -> Iterator[bytes]:
        self._messages = [self._message(turn, number) for number, turn in enumerate(transcript.turns, 1)]
        for unspoken in transcript.unspoken:
            self._messages.insert(unspoken.index, self._as_given(unspoken.original))
        if transcript.instructions and self._messages and not transcript.unspoken:
            first = self._messages[0]
            first["content"] = joined_as_written([self._blocks.instructions(transcript), first["content"]])
        return iter(())

    def finish(self) -> Iterator[bytes]:
        yield pretty_json(self._messages)

    def _as_given(self, original: Json) -> Json:
        timed = self._context.options.times
        return {key: value for key, value in original.items() if timed or key != "createdAt"}

    def _message(self, turn: Turn, number: int) -> Json:
        if turn.original is not None:
            return self._as_given(turn.original)
        files = [part for part in turn.parts if isinstance(part, Attachment | Image) and not _is_link(part)]
        # A picture is an attachment here, but one that is missing also keeps its placeholder.
        said: list[Part] = [
            part
            for part in turn.parts
            if not (isinstance(part, ToolCall) or (isinstance(part, Image) and part.file))
        ]
        optional = {
            "createdAt": utc_stamp(turn.time) if turn.time else None,
            "sources": [{"url": s.url, "title": s.title, "type": "external"} for s in turn.sources],
            "attachments": [
                _attachment(part, f"att-{number}-{n}", self._context.resolve)
                for n, part in enumerate(files, 1)
            ],
            "toolUses": [_tool_use(part) for part in turn.parts if isinstance(part, ToolCall)],
        }
        content = joined_as_written(self._blocks.body(replace(turn, parts=said)))
        required = {"id": f"msg-{number}", "role": turn.role, "content": content}
        return required | {key: value for key, value in optional.items() if value}


def _is_link(part: Attachment | Image) -> bool:
    return isinstance(part, Image) and bool(part.url) and not part.file


def _attachment(part: Attachment | Image, id_: str, resolve: Resolve) -> Json:
    if isinstance(part, Attachment):
        name, media_type, size = part.name, part.media_type, part.size
    else:
        name, media_type = part.name or part.alt, _picture_type(part, resolve)
        size = part.file.size if part.file else None
    return {"id": id_, "name": name, "mediaType": media_type or "application/octet-stream", "size": size or 0}


def _picture_type(image: Image, resolve: Resolve) -> str:
    try:
        kind = filetype.guess(resolve(image.file).read(8192) or b"\0") if image.file else None
    except OSError:
        kind = None
    kind = kind or filetype.get_type(ext=image.name.rpartition(".")[2].lower().replace("jpeg", "jpg"))
    return str(kind.mime) if kind else ""


def _tool_use(call: ToolCall) -> Json:
    optional = {"input": _as_object(call.input), "result": call.output, "isError": call.is_error}
    return {"name": call.name} | {key: value for key, value in optional.items() if value}


def _as_object(text: str) -> Json:
    # Few brackets mean shallow nesting; deep JSON would kill the page's interpreter.
    if text.startswith("{") and text.count("{") + text.count("[") < 500:
        try:
            parsed: Json = json.loads(text, parse_constant=str)
            # JSON can hold neither half a character nor the infinity that 1e999 is read as.
            json.dumps(parsed, ensure_ascii=False, allow_nan=False).encode()
        except ValueError:
            return {"text": text}
        return parsed
    return {"text": text} if text else {}
