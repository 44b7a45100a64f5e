"""A Qwen answer: `content` is empty, and the text is in a list of phases."""

import re
from itertools import chain, zip_longest

from chatbinder.model import Image, Notice, Part, Source
from chatbinder.patterns import regex
from chatbinder.readers.reader import Json
from chatbinder.readers.shared.addresses import without_signed
from chatbinder.readers.shared.citations import Piece, looked_up, stitch_prose
from chatbinder.readers.shared.fields import as_dicts, as_list, as_str, dig
from chatbinder.readers.shared.parts import text_parts, thinking_parts, unknown_part
from chatbinder.readers.shared.sources import source_of
from chatbinder.readers.shared.splitting import split_pictures
from chatbinder.readers.shared.tool_calls import tool_call

_MARKER = regex(r"\[\[([1-9]\d{0,3})\]\](?!\()")


def search_results(item: Json) -> list[Source]:
    return [
        source_of(result)
        for phase in as_dicts(item.get("content_list"))
        for result in as_dicts(dig(phase, "extra", "web_search_info"))
    ]


def phase_parts(item: Json, sources: list[Source], notices: list[Notice]) -> list[Part]:
    """Nothing where the message has no phases."""
    phases = as_dicts(item.get("content_list"))
    searched = item.get("chat_type") == "search" or any(one.get("phase") == "web_search" for one in phases)

    def resolve(marker: re.Match[str]) -> list[Piece]:
        source = sources[int(marker[1]) - 1] if int(marker[1]) <= len(sources) else None
        return looked_up(source, notices) if source or searched else [marker[0]]

    parts: list[Part] = []
    for phase in phases:
        content = as_str(phase.get("content"))
        if phase.get("phase") in ("answer", None):
            parts += split_pictures(content, lambda text: stitch_prose(text, _MARKER, resolve, []))
        else:
            parts += _step_parts(phase, content)
    return parts


def _step_parts(phase: Json, content: str) -> list[Part]:
    match name := phase.get("phase"):
        case "think":
            return thinking_parts(content)
        case "thinking_summary":
            titles, thoughts = (
                map(as_str, as_list(dig(phase, "extra", key, "content")))
                for key in ("summary_title", "summary_thought")
            )
            sections = zip_longest((title and f"**{title}**" for title in titles), thoughts)
            return thinking_parts("\n\n".join(filter(None, chain.from_iterable(sections))) or content)
        case "web_search":
            return [tool_call(name, dig(phase, "function_call", "arguments"), without_signed(content))]
        case "image_gen_tool" | "image_gen":
            # The picture stays on Qwen's servers, behind a signed address.
            return [tool_call(name, dig(phase, "function_call", "arguments")), Image()]
    return [unknown_part(name), *text_parts(without_signed(content))]
