"""Claude Code: a session's JSON Lines, read in file order.

`parentUuid` forks at parallel tool calls far more often than at rewinds, so following it would lose results.
"""

from collections.abc import Iterator

from chatbinder.model import Conversation, Message, Notice, Part, ToolCall
from chatbinder.readers.reader import Json, Origin, Reader
from chatbinder.readers.shared.assemble import assemble
from chatbinder.readers.shared.chat_api import content_parts, content_text
from chatbinder.readers.shared.fields import as_dicts, as_str, dig
from chatbinder.readers.shared.files import base_name
from chatbinder.readers.shared.injected import Injected
from chatbinder.readers.shared.parts import error_part, left_out_notices, text_parts
from chatbinder.readers.shared.times import parse_time
from chatbinder.readers.shared.tool_calls import Calls
from chatbinder.readers.shared.tree import chain

# The rest, such as a second copy of each tool result, is most of a log's bulk.
_KEPT_KEYS = (
    *("type", "uuid", "sessionId", "agentId", "timestamp", "cwd", "message", "origin"),
    *("isSidechain", "isMeta", "isCompactSummary", "customTitle", "aiTitle", "summary", "leafUuid"),
)
# The keys that mark a line as the program's own, and the senders that are not the person.
_MACHINE_FLAGS = {"isCompactSummary": "/compact", "isMeta": "meta"}
_MACHINE_ORIGINS = ("coordinator", "peer", "task-notification")


def _recognises(value: Json) -> bool:
    if "sessionId" in value and "uuid" in value:
        return "parentUuid" in value or isinstance(value.get("message"), dict)
    # A session that was opened and closed leaves nothing but such lines.
    return value.get("type") == "file-history-snapshot" or {"summary", "leafUuid"} <= value.keys()


def _group(values: Iterator[Json], origin: Origin) -> Iterator[Json]:
    lines = []
    for value in values:
        line = {key: value[key] for key in _KEPT_KEYS if key in value}
        queued = value.get("attachment")
        if dig(queued, "type") == "queued_command":
            line |= {"type": "queued", "message": {"content": dig(queued, "prompt")}}
            line |= {key: dig(queued, key) for key in ("isMeta", "origin")}
            if dig(queued, "commandMode") == "task-notification":
                line["origin"] = {"kind": "task-notification"}
        lines.append(line)
    yield {"lines": lines}


def _read(record: Json, origin: Origin) -> Conversation:
    lines = as_dicts(record.get("lines"))
    notices: list[Notice] = []
    calls, injected = Calls(), Injected("claude-code")
    spoken = _spoken(lines, notices)
    main = [line for line in spoken if line.get("isSidechain") is not True]
    # A resumed session opens with lines of the one that it continues.
    id_ = _last(main or spoken, "sessionId")
    if main:
        injected.left_out["subagent"] = len(spoken) - len(main)
    else:
        # A subagent's own log carries the id of its parent, which it must not replace.
        agent = _last(spoken, "agentId")
        id_ = agent and f"agent-{agent}-{id_}"
    messages = _messages(main or spoken, calls, injected)
    return assemble(
        "claude-code",
        id_,
        _title(lines) or None,
        chain(messages),
        project=base_name(next(filter(None, (as_str(line.get("cwd")) for line in spoken)), "")),
        notices=notices + left_out_notices(injected.left_out),
        calls=calls,
    )


def _spoken(lines: list[Json], notices: list[Notice]) -> list[Json]:
    """The lines that hold a message, each once: resumed and streamed sessions write earlier ones again."""
    kept: dict[str | int, Json] = {}
    malformed = 0
    for position, line in enumerate(lines):
        if line.get("type") not in ("user", "assistant", "queued"):
            continue
        if isinstance(dig(line, "message", "content"), str | list):
            kept.setdefault(as_str(line.get("uuid")) or position, line)
        else:
            malformed += 1
    if malformed:
        notices.append(Notice("skipped_lines", str(malformed)))
    return list(kept.values())


def _last(lines: list[Json], key: str) -> str:
    return next(filter(None, (as_str(line.get(key)) for line in reversed(lines))), "")


def _title(lines: list[Json]) -> str:
    # A file may hold the summaries of other sessions.
    own = {as_str(line.get("uuid")) for line in lines} - {""}
    summaries = [line for line in lines if as_str(line.get("leafUuid")) in own]
    return _last(lines, "customTitle") or _last(lines, "aiTitle") or _last(summaries, "summary")


def _messages(lines: list[Json], calls: Calls, injected: Injected) -> list[Message]:
    messages: list[Message] = []
    queued: Message | None = None
    for line in lines:
        id_, time = as_str(line.get("uuid")), parse_time(line.get("timestamp"))
        calls.now = time
        model = as_str(dig(line, "message", "model"))
        prompt: list[Part] = []
        if line["type"] == "assistant":
            answer = _answer(line["message"]["content"], model, calls)
        else:
            prompt, answer = _prompt(line, calls, injected)
        if answer:
            messages.append(
                Message(id_, "assistant", answer, time=time, model="" if model == "<synthetic>" else model)
            )
        # A prompt that waited in the queue may be logged again when it is sent.
        if prompt and not (queued and messages[-1] is queued and queued.parts == prompt):
            messages.append(Message(id_, "user", prompt, time=time))
            queued = messages[-1] if line["type"] == "queued" else None
    for part in (part for message in messages for part in message.parts):
        if isinstance(part, ToolCall):
            part.output = injected.without_reminders(part.output)
    return messages


def _answer(content: object, model: str, calls: Calls) -> list[Part]:
    if model != "<synthetic>":
        return content_parts(content, calls)
    notice = content_text(content)
    return [] if notice in ("", "No response requested.", "(no content)") else [error_part(notice)]


def _prompt(line: Json, calls: Calls, injected: Injected) -> tuple[list[Part], list[Part]]:
    """What the person sent, and the tool results whose calls are not in the log."""
    machine = _machine_kind(line)
    parts = content_parts(
        line["message"]["content"], calls, lambda text: text_parts(text if machine else injected.typed(text))
    )
    prompt: list[Part] = [part for part in parts if not isinstance(part, ToolCall)]
    if machine and prompt:
        injected.left_out[machine] += 1
    return [] if machine else prompt, [part for part in parts if isinstance(part, ToolCall)]


def _machine_kind(line: Json) -> str:
    sender = as_str(dig(line, "origin", "kind"))
    if sender in _MACHINE_ORIGINS:
        return sender
    return next((kind for flag, kind in _MACHINE_FLAGS.items() if line.get(flag) is True), "")


READER = Reader("claude-code", _recognises, _read, _group, resumes=True)
