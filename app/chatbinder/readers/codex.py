"""Codex rollouts. A message is logged as an item for the model, an event for the screen, or both."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator

from chatbinder.markup.prose import map_prose
from chatbinder.model import Conversation, Image, Message, Part, Role, Text, Thinking
from chatbinder.readers.reader import Json, Origin, Reader
from chatbinder.readers.shared.assemble import assemble
from chatbinder.readers.shared.chat_api import content_parts, content_text, step_parts
from chatbinder.readers.shared.fields import as_dict, as_dicts, as_list, as_str, dig
from chatbinder.readers.shared.files import base_name, picture_at
from chatbinder.readers.shared.parts import error_part, text_parts, thinking_parts
from chatbinder.readers.shared.times import parse_time
from chatbinder.readers.shared.tool_calls import Calls
from chatbinder.readers.shared.tree import chain

_ENVELOPES = ("session_meta", "turn_context", "response_item", "event_msg")
_EVENTS = ("user_message", "agent_message", "agent_reasoning", "error", "thread_name_updated")
_COMPLETED_ITEMS = ("usermessage", "agentmessage", "reasoning")
_INJECTED = re.compile(
    r"\s*(?:<(?:environment_context|user_instructions|user_shell_command|recommended_plugins|hook_prompt"
    r"|turn_aborted|subagent_notification|skill)[\s>]"
    r"|# AGENTS\.md instructions|</?image(?: name=[^>]*)?>\s*\Z)"
)
_EDITOR_CONTEXT = ("# Context from my IDE setup:", "# Files mentioned by the user:")
_REQUEST = "## My request for Codex:"
# The screen shows neither a plan's tags nor the list of memories that an answer drew on.
_HIDDEN = re.compile(r"^</?proposed_plan>$\n?|^<oai-mem-citation>.*?(?:</oai-mem-citation>|\Z)", re.M | re.S)


def _recognises(value: Json) -> bool:
    if "payload" in value:
        return value.get("type") in _ENVELOPES
    # Until September 2025 there was no envelope.
    return value.get("record_type") == "state" or {"id", "timestamp", "instructions"} <= value.keys()


def _group(values: Iterator[Json], origin: Origin) -> Iterator[Json]:
    yield {"lines": [line for line in map(_enveloped, values) if _matters(line)]}


def _enveloped(value: Json) -> Json:
    if "payload" in value:
        return value
    return {"type": "response_item" if "type" in value else "session_meta", "payload": value}


def _matters(line: Json) -> bool:
    payload = as_dict(line["payload"])
    if line.get("type") != "event_msg":
        return line.get("type") in _ENVELOPES and "record_type" not in payload
    return payload.get("type") in _EVENTS or _completed_kind(payload) in _COMPLETED_ITEMS


def _completed_kind(event: Json) -> str:
    return as_str(dig(event, "item", "type")).lower() if event.get("type") == "item_completed" else ""


def _read(record: Json, origin: Origin) -> Conversation:
    calls = Calls()
    about: Json = {}
    title = model = ""
    said: list[tuple[Message, bool]] = []
    for line in as_dicts(record.get("lines")):
        payload = as_dict(line.get("payload"))
        if line.get("type") == "session_meta":
            # In a fork, any later one is the replayed parent's.
            about = about or payload
        elif line.get("type") == "turn_context":
            model = as_str(payload.get("model")) or model
        elif payload.get("type") == "thread_name_updated":
            title = as_str(payload.get("thread_name")) or title
        else:
            is_event = line.get("type") == "event_msg"
            role, parts = _event(payload, calls) if is_event else _item(payload, calls)
            if parts:
                time = parse_time(line.get("timestamp"))
                said.append(
                    (Message("", role, parts, None, time, model if role == "assistant" else ""), is_event)
                )
    return assemble(
        "codex",
        as_str(about.get("id")),
        title or None,
        chain(_once_each(said)),
        created=parse_time(about.get("timestamp")),
        project=base_name(as_str(about.get("cwd"))),
        instructions=as_str(about.get("instructions") or dig(about, "base_instructions", "text")),
    )


def _item(item: Json, calls: Calls) -> tuple[Role, list[Part]]:
    if item.get("type") != "message":
        return "assistant", step_parts(item, calls) or []
    if item.get("role") == "user":
        return "user", content_parts(item.get("content"), calls, _typed)
    if item.get("role") == "assistant":
        return "assistant", content_parts(item.get("content"), calls, _shown)
    return "assistant", []


def _event(event: Json, calls: Calls) -> tuple[Role, list[Part]]:
    match _completed_kind(event) or event.get("type"):
        case "user_message":
            pictures: list[Part] = [picture_at(address) for address in as_list(event.get("images"))]
            pictures += [Image(base_name(as_str(path))) for path in as_list(event.get("local_images"))]
            return "user", _typed(as_str(event.get("message"))) + pictures
        case "usermessage":
            return "user", content_parts(dig(event, "item", "content"), calls, _typed)
        case "agent_message":
            return "assistant", _shown(as_str(event.get("message")))
        case "agentmessage":
            return "assistant", content_parts(dig(event, "item", "content"), calls, _shown)
        case "agent_reasoning":
            return "assistant", thinking_parts(event.get("text"))
        case "reasoning":
            return "assistant", thinking_parts(content_text(dig(event, "item", "summary_text"), "\n\n"))
    return "assistant", [error_part(event.get("message"))]


def _typed(text: str) -> list[Part]:
    if _INJECTED.match(text):
        return []
    if text.lstrip().startswith((*_EDITOR_CONTEXT, _REQUEST)):
        text = text.partition(_REQUEST)[2].strip()
    return text_parts(text)


def _shown(text: str) -> list[Part]:
    return text_parts(map_prose(text, lambda prose: _HIDDEN.sub("", prose)) if "<" in text else text)


def _once_each(said: list[tuple[Message, bool]]) -> Iterator[Message]:
    """The items, and the events that are no copy of one. People do repeat themselves, so items all stay."""
    items = [message for message, is_event in said if not is_event]
    logged = {type(part) for item in items if item.role == "assistant" for part in item.parts} & {
        Text,
        Thinking,
    }
    prompts: defaultdict[str, deque[Message]] = defaultdict(deque)
    for item in items:
        if item.role == "user":
            prompts[_wording(item)].append(item)
    for message, is_event in said:
        if is_event and message.role == "user" and (twins := prompts[_wording(message)]):
            twin = twins.popleft()
            if not any(isinstance(part, Image) for part in twin.parts):
                twin.parts += [part for part in message.parts if isinstance(part, Image)]
        elif not (is_event and message.role == "assistant" and type(message.parts[0]) in logged):
            yield message


def _wording(prompt: Message) -> str:
    """The two copies of a prompt break it into blocks and lines differently."""
    return "".join(word for part in prompt.parts if isinstance(part, Text) for word in part.text.split())


READER = Reader("codex", _recognises, _read, _group)
