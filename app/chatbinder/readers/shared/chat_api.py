"""Message content as the chat APIs of OpenAI and Anthropic spell it, and as tools built on them log it."""

from chatbinder.files import File
from chatbinder.model import Image, Part, ToolCall
from chatbinder.readers.reader import Json
from chatbinder.readers.shared.fields import as_dict, as_shown, as_str, dig, embedded_json
from chatbinder.readers.shared.files import base_name, embedded_part, file_part, picture_at
from chatbinder.readers.shared.parts import text_parts, thinking_parts, unknown_part
from chatbinder.readers.shared.splitting import Words
from chatbinder.readers.shared.tool_calls import Calls, tool_call

_TEXT = ("text", "input_text", "output_text", "summary_text", "reasoning_text", "refusal")
_PICTURES = ("image", "image_url", "input_image", "local_image")
_FILES = ("document", "file", "input_file")
# Ciphertext, and the note that another model took over.
_WORDLESS = ("redacted_thinking", "encrypted_content", "fallback")


def content_parts(content: object, calls: Calls, words: Words = text_parts) -> list[Part]:
    """The parts of a string or a list of blocks. Tool results go to their calls in `calls`."""
    parts: list[Part] = []
    for block in content if isinstance(content, list) else [content]:
        parts += _block_parts(block, calls, words) if isinstance(block, dict) else words(as_str(block))
    return parts


def content_text(content: object, separator: str = "\n") -> str:
    """A tool's result or a list of text blocks as text. A picture is named, since its bytes are no text."""
    if isinstance(content, dict) and isinstance(content.get("output"), str):
        return as_str(content["output"])
    blocks = content if isinstance(content, list) else [content]
    return separator.join(filter(None, map(_block_text, blocks)))


def described_call(description: object) -> ToolCall:
    """A call given as {name, arguments}, as that object under `function`, or as a string of either."""
    call = as_dict(embedded_json(description))
    call = as_dict(call.get("function")) or call
    if isinstance(description, str) and "name" not in call:
        return tool_call(None, description)
    name = call.get("name") or call.get("type")
    return tool_call(name, call.get("arguments", call.get("args")), call.get("output"))


def step_parts(item: Json, calls: Calls) -> list[Part] | None:
    """The parts of reasoning, a tool's call or its result. None for any other item."""
    kind = as_str(item.get("type"))
    if kind == "reasoning":
        return thinking_parts(
            content_text(item.get("summary"), "\n\n") or content_text(item.get("content"), "\n\n")
        )
    if kind == "image_generation_call":
        return [
            tool_call("image_generation", item.get("revised_prompt")),
            embedded_part(item.get("result"), "image/png"),
        ]
    if kind.endswith("_call"):
        name = item.get("name") or kind.removesuffix("_call")
        call = tool_call(name, item.get("arguments") or item.get("input") or item.get("action"))
        # A tool that the server runs has no id, and no result follows it.
        return [calls.start(item["call_id"], call) if "call_id" in item else call]
    if kind.endswith("_output") and "call_id" in item:
        output = item.get("output", item.get("tools"))
        # Codex's shell wraps what a command printed in JSON, beside its exit code.
        report = embedded_json(output) if as_str(output).startswith('{"output"') else output
        failed = bool(dig(report, "metadata", "exit_code"))
        return calls.finish(
            item["call_id"], content_text(report if dig(report, "metadata") else output), failed
        )
    return None


def _block_parts(block: Json, calls: Calls, words: Words) -> list[Part]:
    kind = _kind(block)
    if kind in _TEXT:
        return words(_words(block))
    if kind in ("thinking", "think", "reasoning"):
        return thinking_parts(_words(block))
    if kind in _PICTURES:
        return [_picture(block)]
    if kind in _FILES:
        return [_file(block)]
    if kind.endswith("tool_use"):
        return [calls.start(block.get("id"), tool_call(block.get("name"), block.get("input")))]
    if kind == "tool_call":
        call = block.get("tool_call") or block.get("value") or block
        return [calls.start(dig(call, "id"), described_call(call))]
    if kind.endswith("tool_result"):
        result = content_text(block.get("content"))
        return calls.finish(block.get("tool_use_id"), result, block.get("is_error") is True)
    if kind in _WORDLESS or not block:
        return []
    return [unknown_part(block.get("type")), *words(as_str(block.get("text")))]


def _kind(block: Json) -> str:
    # Codex spells it "text" for the person and "Text" for the agent.
    return as_str(block.get("type")).lower() or ("text" if "text" in block else "")


def _words(block: Json) -> str:
    value = block.get(_kind(block)) or block.get("text") or block.get("value")
    return as_str(value.get("value") if isinstance(value, dict) else value)


def _block_text(block: object) -> str:
    if not isinstance(block, dict):
        return as_shown(block)
    kind = _kind(block)
    if kind in _TEXT:
        return _words(block)
    if kind in _PICTURES or (kind in _FILES and "source" in block):
        return f"[{kind.removeprefix('input_').removesuffix('_url')}]"
    return "" if kind in _WORDLESS else as_shown(block)


def _picture(block: Json) -> Part:
    source = as_dict(block.get("source"))
    if source.get("data"):
        return embedded_part(source["data"], source.get("media_type") or "image/png")
    if path := as_str(block.get("path")):
        return Image(base_name(path))
    address = block.get("image_url") or block.get("image") or block.get("value") or source or block
    return picture_at(address.get("url") if isinstance(address, dict) else address)


def _file(block: Json) -> Part:
    file = as_dict(block.get("file")) or as_dict(block.get("source")) or block
    name = as_str(file.get("filename") or block.get("title"))
    if file.get("type") == "text":
        data = as_str(file.get("data")).encode(errors="replace")
        return file_part(name or "file.txt", File.of(name or "file.txt", data), "text/plain")
    return embedded_part(file.get("file_data") or file.get("data"), file.get("media_type"), name)
