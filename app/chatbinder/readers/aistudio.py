"""Google AI Studio: the prompt files that it keeps in Google Drive."""

from itertools import groupby
from urllib.parse import unquote

from chatbinder.intake.layout import Places
from chatbinder.model import Conversation, Gap, Image, Message, Notice, Part, Source, Text, ToolCall
from chatbinder.patterns import regex
from chatbinder.readers.reader import Json, Origin, Reader
from chatbinder.readers.shared.assemble import assemble
from chatbinder.readers.shared.fields import as_dict, as_dicts, as_list, as_size, as_str, dig
from chatbinder.readers.shared.files import base_name, embedded_part
from chatbinder.readers.shared.parts import cut_off_part, error_part, text_parts, thinking_parts, unknown_part
from chatbinder.readers.shared.sources import distinct, source_of
from chatbinder.readers.shared.times import parse_time
from chatbinder.readers.shared.tool_calls import Calls, tool_call
from chatbinder.readers.shared.tree import chain

_DRIVE = "Google Drive"
_GOOGLE_WRAPPER = regex(r"https?://(?:www\.)?google\.com/url\?(?:[^&#]*&)*?q=([^&#]+)")
# Keys of a chunk or part that hold objects but no content of their own.
_NOT_CONTENT = {"grounding", "branchParent", "branchChildren", "safetyRatings", "errorMessage"}


def _read(record: Json, origin: Origin) -> Conversation:
    model = as_str(dig(record, "runSettings", "model")).removeprefix("models/")
    calls = Calls()
    messages = [
        _message(f"chunk-{number}", chunk, model, calls)
        for number, chunk in enumerate(as_dicts(dig(record, "chunkedPrompt", "chunks")), 1)
    ]
    answers = [message for message in messages if message.role == "assistant"]
    for last in answers[-1:]:
        # These belong to the file as a whole, so they close it.
        last.sources = distinct([*last.sources, *map(_source, as_dicts(record.get("citations")))])
    system = as_dict(record.get("systemInstruction"))
    return assemble(
        "google-aistudio",
        "",
        # The file's name is the only title. It has no extension, unless someone gave it this one.
        base_name(origin.path).removesuffix(".json") or None,
        chain(messages),
        instructions=as_str(system.get("text")) or _joined(as_dicts(system.get("parts"))),
    )


def _message(id_: str, chunk: Json, model: str, calls: Calls) -> Message:
    parts = _content(chunk, calls)
    time = parse_time(chunk.get("createTime"))
    if chunk.get("role") == "user":
        return Message(id_, "user", parts, time=time)
    grounding = as_dict(chunk.get("grounding"))
    if queries := "\n".join(map(as_str, as_list(grounding.get("webSearchQueries")))):
        parts.insert(0, tool_call("google_search", queries))
    if chunk.get("errorMessage"):
        parts.append(error_part(chunk["errorMessage"]))
    elif as_str(chunk.get("finishReason")) not in ("", "STOP"):
        parts.append(cut_off_part(chunk["finishReason"]))
    elif any(rating.get("blocked") is True for rating in as_dicts(chunk.get("safetyRatings"))):
        parts.append(cut_off_part("SAFETY"))
    return Message(id_, "assistant", parts, time=time, model=model, sources=_sources(grounding))


def _content(chunk: Json, calls: Calls) -> list[Part]:
    """`parts` repeat the chunk's text in slices, so they are read only where they say more than it does."""
    slices = as_dicts(chunk.get("parts"))
    is_thought = chunk.get("isThought") is True
    in_slices = {key for piece in slices for key in _objects(piece)}
    if as_str(chunk.get("text")) and not in_slices and not any(piece.get("thought") for piece in slices):
        slices = []
    if not _joined(slices):
        slices = [{"text": chunk.get("text")}, *slices]
    parts: list[Part] = []
    for (thought, has_objects), run in groupby(
        slices, lambda piece: (is_thought or piece.get("thought") is True, bool(_objects(piece)))
    ):
        pieces = list(run)
        parts += (thinking_parts if thought else text_parts)(_joined(pieces))
        for piece in pieces if has_objects else ():
            parts += [part for key in _objects(piece) for part in _object_parts(key, piece[key], calls)]
    if "inlineData" in in_slices:
        in_slices |= {"inlineImage", "inlineFile"}
    for key in _objects(chunk):
        if key not in in_slices:
            parts += _object_parts(key, chunk[key], calls)
    return parts


def _joined(slices: list[Json]) -> str:
    return "".join(as_str(piece.get("text")) for piece in slices)


def _objects(holder: Json) -> list[str]:
    """The keys that hold content other than text, with code before its result."""
    keys = [key for key, value in holder.items() if isinstance(value, dict) and key not in _NOT_CONTENT]
    return sorted(keys, key=lambda key: (key == "codeExecutionResult", key))


def _object_parts(key: str, value: Json, calls: Calls) -> list[Part]:
    match key:
        case "inlineImage" | "inlineFile" | "inlineData" | "inlineAudio":
            return [embedded_part(value.get("data"), value.get("mimeType"))]
        case "driveImage":
            return [Image(_DRIVE)]
        case "driveDocument" | "driveAudio" | "driveVideo":
            return [Gap(Notice("missing_file", _DRIVE))]
        case "youtubeVideo":
            return [Text(f"https://www.youtube.com/watch?v={as_str(value.get('id'))}")]
        case "executableCode":
            language = as_str(value.get("language")).lower()
            call = ToolCall("code_execution", as_str(value.get("code")), language=language)
            return [calls.start(None, call)]
        case "codeExecutionResult":
            failed = value.get("outcome") not in (None, "OUTCOME_OK", 1)
            return calls.finish(None, as_str(value.get("output")), failed, "code_execution")
    return [unknown_part(key)] if value else []


def _sources(grounding: Json) -> list[Source]:
    """Listed after the answer: parsers disagree on whether a segment's `index` counts bytes or characters."""
    entries = as_dicts(grounding.get("groundingSources")) + as_dicts(grounding.get("corroborationSegments"))
    entries.sort(key=lambda entry: as_size(entry.get("referenceNumber", entry.get("footnoteNumber"))) or 0)
    return distinct(map(_source, entries))


def _source(entry: Json) -> Source:
    """Untitled, it is named by its host, since Google's redirects run to hundreds of characters."""
    wrapped = _GOOGLE_WRAPPER.match(as_str(entry.get("uri") or entry.get("url")))
    return source_of(entry | {"url": unquote(wrapped[1])} if wrapped else entry)


READER = Reader(
    "aistudio",
    lambda value: "chunkedPrompt" in value,
    _read,
    places=Places(account=r"applet_access_history\.json$"),
    keeps_uploads_beside=True,
)
