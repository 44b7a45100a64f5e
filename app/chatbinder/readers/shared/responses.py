"""Items of OpenAI's Responses API, which Codex and Open WebUI both store."""

from chatbinder.model import Part
from chatbinder.readers.reader import Json
from chatbinder.readers.shared.addresses import embedded_part
from chatbinder.readers.shared.blocks import content_text
from chatbinder.readers.shared.embedded import embedded_json
from chatbinder.readers.shared.fields import as_str, dig
from chatbinder.readers.shared.parts import thinking_parts
from chatbinder.readers.shared.tools import Calls, tool_call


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
