"""Codex rollouts. A message is logged as an item for the model, an event for the screen, or both."""

from collections import defaultdict, deque
from collections.abc import Iterator

from chatbinder.model import Conversation, Image, Message, Notice, Part, Role, Text, Thinking
from chatbinder.readers.codex.answers import answer_parts
from chatbinder.readers.codex.prompts import Prompts
from chatbinder.readers.reader import Json, Origin
from chatbinder.readers.shared.assemble import assemble
from chatbinder.readers.shared.chat_api import content_parts, content_text, step_parts
from chatbinder.readers.shared.fields import as_dict, as_dicts, as_list, as_size, as_str, dig
from chatbinder.readers.shared.files import base_name, picture_at
from chatbinder.readers.shared.ids import id_from
from chatbinder.readers.shared.parts import error_part, left_out_notices, thinking_parts
from chatbinder.readers.shared.refusal import InternalLogError
from chatbinder.readers.shared.times import parse_time
from chatbinder.readers.shared.tool_calls import Calls
from chatbinder.readers.shared.tree import Tree, chain

_ENVELOPES = ("session_meta", "turn_context", "response_item", "event_msg")
_EVENTS = (
    *("user_message", "agent_message", "agent_reasoning", "error"),
    *("thread_name_updated", "thread_rolled_back"),
)
_COMPLETED_ITEMS = ("usermessage", "agentmessage", "reasoning", "plan")
# Sessions that Codex holds with itself: to approve an action, to compact a history or to sort its memories.
_INTERNAL = ("guardian", "guardian_review", "compact", "memory_consolidation")


def recognises(value: Json) -> bool:
    if "payload" in value:
        return value.get("type") in _ENVELOPES
    # Until September 2025 there was no envelope.
    return value.get("record_type") == "state" or {"id", "timestamp", "instructions"} <= value.keys()


def group(values: Iterator[Json], origin: Origin) -> Iterator[Json]:
    lines = [line for line in map(_enveloped, values) if _matters(line)]
    if _is_internal(_about(lines)):
        raise InternalLogError
    yield {"lines": lines}


def _about(lines: list[Json]) -> Json:
    # In a fork, any later one is the replayed parent's.
    return next((as_dict(line.get("payload")) for line in lines if line.get("type") == "session_meta"), {})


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


def read(record: Json, origin: Origin) -> Conversation:
    lines = as_dicts(record.get("lines"))
    about = _about(lines)
    log = _Log()
    for line in lines:
        log.add(line)
    return assemble(
        "codex",
        as_str(about.get("id")),
        log.title or None,
        log.tree(),
        created=parse_time(about.get("timestamp")),
        project=base_name(as_str(about.get("cwd"))),
        instructions=as_str(about.get("instructions") or dig(about, "base_instructions", "text")),
        notices=log.notices(),
        calls=log.calls,
    )


def _is_internal(about: Json) -> bool:
    subagent = dig(about, "source", "subagent")
    kinds = (subagent, dig(subagent, "other"), dig(about, "source", "internal"), about.get("thread_source"))
    return any(kind in _INTERNAL for kind in kinds)


class _Log:
    def __init__(self) -> None:
        self.title = ""
        self.calls = Calls()
        self._model = ""
        self._items, self._events = Prompts(), Prompts()
        # Each message, and whether it is an event.
        self._said: list[tuple[Message, bool]] = []
        # How many turns were undone, by the number of messages said until then.
        self._undone: defaultdict[int, int] = defaultdict(int)

    def add(self, line: Json) -> None:
        payload = as_dict(line.get("payload"))
        if line.get("type") == "turn_context":
            self._model = as_str(payload.get("model")) or self._model
        elif payload.get("type") == "thread_name_updated":
            self.title = as_str(payload.get("thread_name")) or self.title
        elif payload.get("type") == "thread_rolled_back":
            self._undone[len(self._said)] += as_size(payload.get("num_turns")) or 0
        elif line.get("type") != "session_meta":
            is_event = line.get("type") == "event_msg"
            time = self.calls.now = parse_time(line.get("timestamp"))
            role, parts = self._event(payload) if is_event else self._item(payload)
            if parts:
                message = Message("", role, parts, None, time, self._model if role == "assistant" else "")
                message.id = id_from(time, role + _wording(message))
                self._said.append((message, is_event))

    def notices(self) -> list[Notice]:
        # What both streams hold was left out once.
        return left_out_notices(self._items.left_out | self._events.left_out)

    def tree(self) -> Tree:
        """Turns that were undone stay as a branch beside those that replaced them."""
        tree = chain(_once_each(self._said))
        path: list[Message] = []
        for count, (message, _) in enumerate(self._said, 1):
            if tree.messages.get(message.id) is message:
                message.parent = path[-1].id if path else None
                path.append(message)
            turns = self._undone.get(count, 0)
            while turns and path:
                turns -= path.pop().role == "user"
        tree.current = path[-1].id if path else tree.current
        return tree

    def _item(self, item: Json) -> tuple[Role, list[Part]]:
        if item.get("type") != "message":
            return "assistant", step_parts(item, self.calls) or []
        if item.get("role") in ("developer", "system"):
            self._items.left_out[item["role"]] += 1
            return "assistant", []
        role: Role = "user" if item.get("role") == "user" else "assistant"
        return self._content(role, item.get("content"), self._items)

    def _event(self, event: Json) -> tuple[Role, list[Part]]:
        item = as_dict(event.get("item"))
        match _completed_kind(event) or event.get("type"):
            case "user_message":
                pictures: list[Part] = [picture_at(address) for address in as_list(event.get("images"))]
                pictures += [Image(base_name(as_str(path))) for path in as_list(event.get("local_images"))]
                return "user", self._events.parts(as_str(event.get("message"))) + pictures
            case "usermessage":
                return self._content("user", item.get("content"), self._events)
            case "agent_message" | "agentmessage" | "plan":
                content = event.get("message") or item.get("content") or item.get("text")
                return self._content("assistant", content, self._events)
            case "agent_reasoning":
                return "assistant", thinking_parts(event.get("text"))
            case "reasoning":
                return "assistant", thinking_parts(content_text(item.get("summary_text"), "\n\n"))
        return "assistant", [error_part(event.get("message"))]

    def _content(self, role: Role, content: object, stream: Prompts) -> tuple[Role, list[Part]]:
        words = stream.parts if role == "user" else lambda text: answer_parts(text, stream.left_out)
        return role, content_parts(content, self.calls, words)


def _once_each(said: list[tuple[Message, bool]]) -> Iterator[Message]:
    """The items, and the events that are no copy of one. People do repeat themselves, so items all stay."""
    items = [message for message, is_event in said if not is_event]
    answers = (part for item in items if item.role == "assistant" for part in item.parts)
    logged = set(map(type, answers)) & {Text, Thinking}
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
