"""Claude Code: a session's JSON Lines, read in file order.

`parentUuid` forks at parallel tool calls far more often than at rewinds, so following it would lose results.
"""

import re
from collections.abc import Iterator

from chatbinder.model import Conversation, Message, Notice, Part, Text, ToolCall
from chatbinder.readers.reader import Json, Origin, Reader
from chatbinder.readers.shared.assemble import assemble
from chatbinder.readers.shared.chat_api import content_parts, content_text
from chatbinder.readers.shared.fields import as_dicts, as_str, dig
from chatbinder.readers.shared.files import base_name
from chatbinder.readers.shared.parts import error_part, text_parts
from chatbinder.readers.shared.splitting import blocks_outside_code
from chatbinder.readers.shared.times import parse_time
from chatbinder.readers.shared.tool_calls import Calls
from chatbinder.readers.shared.tree import chain
from chatbinder.titles import title_from_prompt

# The rest, such as a second copy of each tool result, is most of a log's bulk.
_KEPT_KEYS = (
    *("type", "uuid", "sessionId", "agentId", "timestamp", "cwd", "message"),
    *("isSidechain", "isMeta", "isCompactSummary", "customTitle", "aiTitle", "summary", "leafUuid"),
)
_INJECTED_TAGS = "system-reminder|ide_opened_file|ide_selection|local-command-caveat|task-notification"
_INJECTED = re.compile(rf"<({_INJECTED_TAGS})>(?:(?!<\1>).)*?</\1>", re.DOTALL)
_NOT_TYPED = re.compile(
    rf"\s*(?:<(?:{_INJECTED_TAGS}|(?:local-command|bash)-std(?:out|err))>"
    r"|\[Request interrupted by user|Caveat: The messages below were generated)"
)
_COMMAND_TAGS = ("<command-name>", "<command-message>", "<command-args>")
_COMPACTION_SUMMARY = "This session is being continued"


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
        if dig(queued, "type") == "queued_command" and dig(queued, "commandMode") != "task-notification":
            line |= {"type": "queued", "message": {"content": dig(queued, "prompt")}}
            line["isMeta"] = dig(queued, "isMeta")
        lines.append(line)
    yield {"lines": lines}


def _read(record: Json, origin: Origin) -> Conversation:
    lines = as_dicts(record.get("lines"))
    notices: list[Notice] = []
    spoken = _spoken(lines, notices)
    main = [line for line in spoken if line.get("isSidechain") is not True]
    # A resumed session opens with lines of the one that it continues.
    id_ = _last(main or spoken, "sessionId")
    if main and len(main) < len(spoken):
        notices.append(Notice("skipped_content", "subagent"))
    elif not main:
        # A subagent's own log carries the id of its parent, which it must not replace.
        agent = _last(spoken, "agentId")
        id_ = agent and f"agent-{agent}-{id_}"
    messages = _messages(main or spoken, notices)
    return assemble(
        "claude-code",
        id_,
        _title(lines, messages) or None,
        chain(messages),
        project=base_name(next(filter(None, (as_str(line.get("cwd")) for line in spoken)), "")),
        notices=notices,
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


def _title(lines: list[Json], messages: list[Message]) -> str:
    # A file may hold the summaries of other sessions.
    own = {as_str(line.get("uuid")) for line in lines} - {""}
    summaries = [line for line in lines if as_str(line.get("leafUuid")) in own]
    prompts = (message for message in messages if not _is_command(message.parts[0]))
    return (
        _last(lines, "customTitle")
        or _last(lines, "aiTitle")
        or _last(summaries, "summary")
        or title_from_prompt(prompts)
    )


def _is_command(part: Part) -> bool:
    return isinstance(part, Text) and part.text.startswith(("/", "!"))


def _messages(lines: list[Json], notices: list[Notice]) -> list[Message]:
    calls = Calls()
    messages: list[Message] = []
    queued: Message | None = None
    for line in lines:
        id_, time = as_str(line.get("uuid")), parse_time(line.get("timestamp"))
        model = as_str(dig(line, "message", "model"))
        prompt: list[Part] = []
        if line["type"] == "assistant":
            answer = _answer(line["message"]["content"], model, calls)
        else:
            prompt, answer = _prompt(line, calls, notices)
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
            part.output = _without_injected(part.output)
    return messages


def _answer(content: object, model: str, calls: Calls) -> list[Part]:
    if model != "<synthetic>":
        return content_parts(content, calls)
    notice = content_text(content)
    return [] if notice in ("", "No response requested.", "(no content)") else [error_part(notice)]


def _prompt(line: Json, calls: Calls, notices: list[Notice]) -> tuple[list[Part], list[Part]]:
    """What the person sent, and the tool results whose calls are not in the log."""
    parts = content_parts(line["message"]["content"], calls, _typed)
    prompt: list[Part] = [part for part in parts if not isinstance(part, ToolCall)]
    opening = prompt[0].text if prompt and isinstance(prompt[0], Text) else ""
    if line.get("isCompactSummary") is True or opening.startswith(_COMPACTION_SUMMARY):
        notices.append(Notice("skipped_content", "/compact"))
        prompt = []
    return [] if line.get("isMeta") is True else prompt, [
        part for part in parts if isinstance(part, ToolCall)
    ]


def _typed(text: str) -> list[Part]:
    """What the person typed of a text block, commands included."""
    text = _without_injected(text)
    if _NOT_TYPED.match(text):
        return []
    if text.lstrip().startswith(_COMMAND_TAGS):
        name = _between(text, "command-name") or _between(text, "command-message")
        text = f"/{name.removeprefix('/')} {_between(text, 'command-args')}".strip()
    elif text.lstrip().startswith("<bash-input>"):
        text = "!" + _between(text, "bash-input")
    return text_parts(text)


def _without_injected(text: str) -> str:
    pieces = []
    at = 0
    for block in blocks_outside_code(_INJECTED, text):
        pieces.append(text[at : block.start()])
        at = block.end()
    return "".join([*pieces, text[at:]]).strip("\n") if pieces else text


def _between(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()


READER = Reader("claude-code", _recognises, _read, _group)
