"""An Open WebUI answer: a list of output items since 2026, and before that Markdown with <details> in it."""

import html
import re
from functools import partial

from chatbinder.model import Part, Source, Text, ToolCall
from chatbinder.patterns import regex
from chatbinder.readers.reader import Json
from chatbinder.readers.shared.addresses import is_public
from chatbinder.readers.shared.chat_api import content_parts, content_text, step_parts
from chatbinder.readers.shared.citations import cite_by_number
from chatbinder.readers.shared.fields import as_dict, as_dicts, as_shown, as_str, embedded_json
from chatbinder.readers.shared.markdown import unquoted
from chatbinder.readers.shared.parts import thinking_parts, unknown_part
from chatbinder.readers.shared.splitting import (
    Words,
    attributes_of,
    blocks_outside_code,
    split_at,
    split_pictures,
    split_thought,
)
from chatbinder.readers.shared.tool_calls import Calls, tool_call

# A quoted line of reasoning may itself hold "</details>". A stopped answer leaves the block open.
_DETAILS = regex(
    r"""<details (?=[^<>]*\stype="(reasoning|tool_calls|code_interpreter)") ((?:\s+[\w-]+="[^"]*"){1,20}) \s*>
        \s* (?:<summary>[^<]*</summary>)?
        ((?: \n>.*(?=\n(?:>|</details>)) | [^<\n]+ | \n | <(?!/details>) )*)
        (?:</details>|\Z)""",
    re.X,
)
_FENCED = regex(r"```(\S*)\n(.*)\n```(.*)", re.DOTALL)


def cited_sources(item: Json) -> list[Source]:
    """In the order that "[1]" counts: one for each page or file, however many passages came from it."""
    sources: dict[str, Source] = {}
    for entry in as_dicts(item.get("sources") or item.get("citations")):
        whole = as_dict(entry.get("source"))
        for passage in as_dicts(entry.get("metadata")) or [{}]:
            key = as_str(passage.get("source") or whole.get("url") or whole.get("name"))
            url = next(filter(is_public, (key, as_str(whole.get("url")))), "")
            title = as_str(passage.get("name") or passage.get("title") or whole.get("name"))
            sources.setdefault(key, Source(url, title))
    return list(sources.values())


def answer_parts(item: Json, sources: list[Source]) -> list[Part]:
    prose = partial(split_pictures, words=partial(cite_by_number, sources=sources))
    words = partial(split_thought, words=partial(_split_details, words=prose))
    output = _output_parts(as_dicts(item.get("output")), words)
    if any(isinstance(part, Text) for part in output):
        return output
    content = content_parts(item.get("content"), Calls(), words)
    # Both may record the same steps.
    kinds = {type(part) for part in content}
    return [part for part in output if type(part) not in kinds] + content


def _output_parts(items: list[Json], words: Words) -> list[Part]:
    hidden = {as_str(item.get("call_id")) for item in items if item.get("hidden")} - {""}
    calls = Calls()
    parts: list[Part] = []
    for item in items:
        kind = item.get("type")
        if item.get("hidden") or as_str(item.get("call_id")) in hidden:
            continue
        if kind == "message":
            parts += words(content_text(item.get("content"), ""))
        elif kind == "open_webui:code_interpreter":
            parts.append(_code_run(as_str(item.get("code")), as_str(item.get("lang")), item.get("output")))
        elif kind != "open_webui:context_compaction":
            steps = step_parts(item, calls)
            parts += [unknown_part(kind)] if steps is None else steps
    return parts


def _split_details(text: str, words: Words) -> list[Part]:
    return split_at(text, blocks_outside_code(_DETAILS, text), _details_parts, words)


def _details_parts(block: re.Match[str]) -> list[Part]:
    kind, body = block[1], block[3].strip()
    if kind == "reasoning":
        # Later versions escape the reasoning, quote marks and all.
        return thinking_parts(unquoted(html.unescape(body) if body.startswith("&gt;") else body))
    fields = {name: _attribute(value) for name, value in attributes_of(block[2]).items()}
    if kind == "tool_calls":
        result = fields.get("result", fields.get("results", html.unescape(body)))
        return [tool_call(fields.get("name"), fields.get("arguments"), result)]
    fence = _FENCED.match(body)
    language, code, rest = fence.groups() if fence else ("", body, "")
    return [_code_run(code, language, fields.get("output", rest.strip()))]


def _attribute(value: str) -> object:
    """Arguments and results are JSON, and most often a JSON string."""
    inner = embedded_json(value) if value.startswith(("{", '"')) and value.endswith(("}", '"')) else None
    return value if inner is None else inner


def _code_run(code: str, language: str, output: object) -> ToolCall:
    streams = as_dict(output)
    if streams.keys() & {"stdout", "stderr", "result"}:
        printed = (as_shown(streams.get(key)) for key in ("stdout", "result", "stderr"))
        output = "\n".join(filter(None, printed))
    return ToolCall("code_interpreter", code, as_shown(output), language, bool(streams.get("stderr")))
