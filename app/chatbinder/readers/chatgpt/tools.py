"""Tool calls under names that mean something to a person, each with the results that follow it."""

from chatbinder.model import Gap, Message, Notice, Part, ToolCall
from chatbinder.readers.chatgpt.markers import without_markers
from chatbinder.readers.chatgpt.nodes import text_of
from chatbinder.readers.reader import Json
from chatbinder.readers.shared.addresses import without_signed
from chatbinder.readers.shared.fields import as_dicts, as_str, dig
from chatbinder.readers.shared.sources import page_list

_WEB, _FILES, _PICTURES, _MEMORY = "Web search", "File search", "Image generation", "Memory"
# By the part of a recipient before its dot. The list is open: any other tool keeps its own name.
_NAMES = {
    "api_tool": "Connected app",
    "automations": "Scheduled task",
    "bio": _MEMORY,
    "browser": _WEB,
    "canmore": "Canvas",
    "computer": "Agent",
    "container": "Terminal",
    "dalle": _PICTURES,
    "file_search": _FILES,
    "image_gen": _PICTURES,
    "myfiles_browser": _FILES,
    "personal_context": _MEMORY,
    "python": "Python",
    "python_user_visible": "Python",
    "research_kickoff_tool": "Deep research",
    "t2uay3k": _PICTURES,
    "web": _WEB,
}
_PAGES = ("tether_browsing_display", "tether_quote", "sonic_webpage")


def tool_name(recipient: str) -> str:
    return _NAMES.get(recipient.partition(".")[0], recipient or "tool")


def shows_pictures(author: str) -> bool:
    """File search returns the pages of an upload as pictures, for the model alone."""
    return tool_name(author) != _FILES


class Tools:
    """Pairs results with calls, over nodes entered in the order of `top_down`."""

    def __init__(self) -> None:
        self._waiting: dict[str, tuple[ToolCall, list[str]]] = {}
        self._all: list[tuple[ToolCall, list[str]]] = []
        self._previous: str | None = None

    def enter(self, node: Message) -> None:
        if self._waiting and (node.role == "user" or node.parent != self._previous):
            self._waiting.clear()
        self._previous = node.id

    def call(self, recipient: str, content: Json) -> ToolCall:
        name = tool_name(recipient)
        # What is written to memory is the person's profile, not part of this conversation.
        text = "" if name == _MEMORY else without_markers(text_of(content)).strip()
        language = "python" if name == "Python" else "json" if text.startswith("{") else ""
        call = ToolCall(name, text, language=language)
        self._waiting[name] = call, []
        self._all.append(self._waiting[name])
        return call

    def result(self, author: str, content: Json, metadata: Json) -> list[Part]:
        """Puts a result on its call. One whose call is not in the export comes back as a part."""
        name = tool_name(author or ("web" if content.get("content_type") in _PAGES else ""))
        parts: list[Part] = []
        if name not in self._waiting:
            parts.append(self.call(name, {"text": dig(metadata, "aggregate_result", "code")}))
        call, outputs = self._waiting[name]
        failed = content.get("content_type") == "system_error"
        call.is_error |= failed or "fail" in as_str(dig(metadata, "aggregate_result", "status"))
        if failed:
            outputs.append(as_str(content.get("text")) or as_str(content.get("name")))
        elif name not in (_MEMORY, _PICTURES):
            # Beside its picture, image generation returns only directions for the model.
            outputs.append(_pages(content, metadata) or _output(name, content))
        if failed and name == _PICTURES:
            parts.append(Gap(Notice("platform_error", name)))
        return parts

    def finish(self) -> None:
        for call, outputs in self._all:
            # A page is listed by the search that found it, and again when it is opened.
            lines = dict.fromkeys("\n".join(outputs).split("\n")) if call.name == _WEB else outputs
            call.output = without_signed("\n".join(filter(None, lines)))


def _pages(content: Json, metadata: Json) -> str:
    if content.get("content_type") in ("tether_quote", "sonic_webpage"):
        pages = [content]
    else:
        pages = as_dicts(dig(metadata, "_cite_metadata", "metadata_list"))
        for group in as_dicts(metadata.get("search_result_groups")):
            pages += as_dicts(group.get("entries"))
    return page_list(pages)


def _output(name: str, content: Json) -> str:
    if name == _FILES or content.get("content_type") in _PAGES:
        return ""
    text = text_of(content) or as_str(content.get("output_str"))
    return without_markers(text.replace("<<ImageDisplayed>>", "")).strip("\n")
