"""Tool calls and their results."""

from itertools import groupby

from chatbinder.model import Artifact, ToolCall
from chatbinder.readers.reader import Json
from chatbinder.readers.shared.addresses import without_signed
from chatbinder.readers.shared.fields import as_dict, as_dicts, as_shown, as_str
from chatbinder.readers.shared.sources import page_list
from chatbinder.readers.shared.tool_calls import tool_call

SHELLS = ("bash_tool", "Bash")

# Most of Claude's tools have a name that says what they do. These do not.
_NAMES = {"launch_extended_search_task": "Research", "repl": "Analysis", "view": "View file"}
# The one argument that is a tool's whole input, and its language.
_ARGUMENTS = {
    "Bash": ("command", "bash"),
    "bash_tool": ("command", "bash"),
    "image_search": ("query", ""),
    "launch_extended_search_task": ("command", ""),
    "repl": ("code", "javascript"),
    "view": ("path", ""),
    "web_fetch": ("url", ""),
    "web_search": ("query", ""),
    "web_search_fast": ("query", ""),
}
# These return the person's saved memories, or their other conversations.
_PRIVATE = ("memory", "conversation_search", "recent_chats")


def pair_results(blocks: list[Json]) -> dict[int, Json]:
    """By the index of each call, its result. A result whose call is not there is under its own index."""
    by_id = {
        as_str(b.get("id")): n for n, b in enumerate(blocks) if b.get("type") == "tool_use" and b.get("id")
    }
    results: dict[int, Json] = {}
    calls: list[int] = []
    for kind, run in groupby(range(len(blocks)), lambda index: blocks[index].get("type")):
        if kind == "tool_use":
            calls = list(run)
        # From the end: with fewer results than calls, it is the earlier calls that went unanswered.
        for index in reversed(list(run)) if kind == "tool_result" else ():
            result = blocks[index]
            call = by_id.get(as_str(result.get("tool_use_id")))
            if call is None and calls and result.get("name") in ("", None, blocks[calls[-1]].get("name")):
                call = calls.pop()
            results[index if call is None or call in results else call] = result
    return results


def is_visible_answer(name: str) -> bool:
    return name.endswith("show_widget") or "_display_v" in name


def shown_widget(name: str, given: Json) -> Artifact:
    """A widget's code or data. It is printed, never run."""
    title = as_str(given.get("title")) or name
    if code := as_str(given.get("widget_code")):
        return Artifact(title, code, "svg" if code.lstrip().startswith("<svg") else "html")
    return Artifact(title, as_shown(given), "json")


def call_with_result(name: str, given: object, result: Json) -> ToolCall:
    failed = bool(result.get("is_error"))
    if name.startswith(_PRIVATE):
        return ToolCall(name, is_error=failed)
    content = result.get("content")
    output = without_signed("\n".join(filter(None, map(_line, as_dicts(content)))) or as_str(content))
    key, language = _ARGUMENTS.get(name, ("", ""))
    if argument := as_str(as_dict(given).get(key)):
        return ToolCall(_NAMES.get(name, name), argument, output, language, failed)
    return tool_call(_NAMES.get(name, name), given, output, failed)


def _line(item: Json) -> str:
    kind = as_str(item.get("type"))
    if kind == "knowledge":
        return page_list([item])
    return as_str(item.get("text") or item.get("name")) or ("" if kind == "text" else f"({kind})")
