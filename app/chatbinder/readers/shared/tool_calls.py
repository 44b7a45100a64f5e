"""Tool calls, and the results that arrive in later records."""

from collections import deque

from chatbinder.model import Part, ToolCall
from chatbinder.readers.shared.fields import as_shown, as_str

# Stands for a tool that the export does not name.
_UNNAMED = "tool"


def tool_call(
    name: object, arguments: object = None, result: object = None, failed: bool = False
) -> ToolCall:
    """A call whose arguments are an object, a string of JSON or plain text."""
    shown = "" if arguments in ({}, "{}") else as_shown(arguments)
    language = "json" if shown.startswith(("{", "[")) else ""
    return ToolCall(as_str(name) or _UNNAMED, shown, as_shown(result), language, failed)


class Calls:
    """The calls of one conversation that still wait for a result."""

    def __init__(self) -> None:
        self._by_id: dict[str, ToolCall] = {}
        self._without_id: deque[ToolCall] = deque()
        # Where a log times its records, the reader sets this as it goes.
        self.now: float | None = None
        self._result_times: dict[int, float | None] = {}

    def start(self, call_id: object, call: ToolCall) -> ToolCall:
        if key := as_str(call_id):
            self._by_id[key] = call
        else:
            self._without_id.append(call)
        return call

    def finish(self, call_id: object, output: str, failed: bool = False, name: object = None) -> list[Part]:
        """Puts a result on its call. A result whose call is not in the export comes back as a part."""
        call = self._by_id.pop(as_str(call_id), None)
        if call is None and self._without_id:
            call = self._without_id.popleft()
        if call is None:
            return [tool_call(name, None, output, failed)]
        call.output, call.is_error = output, failed
        self._result_times[id(call)] = self.now
        return []

    def result_time(self, call: ToolCall) -> float | None:
        return self._result_times.get(id(call))

    def new_prompt(self) -> None:
        """Order alone pairs calls that have no id, and only within one answer."""
        self._without_id.clear()
