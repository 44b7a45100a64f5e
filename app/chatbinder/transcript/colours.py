"""The codes that colour a terminal's text, which a document would show as "[33m"."""

from msgspec.structs import replace

from chatbinder.model import Artifact, Part, Text, Thinking, ToolCall
from chatbinder.patterns import regex

# ECMA-48: a control sequence, a command such as a link, or the choice of character set that ends `tput sgr0`.
TERMINAL_CODE = regex(r"\x1b(?:\[[0-?]*+[@-~]|\][^\x07\x1b\n]*+(?:\x07|\x1b\\)|\(B)")


def uncoloured(text: str) -> str:
    return TERMINAL_CODE.sub("", text) if "\x1b" in text else text


def uncoloured_part(part: Part) -> Part:
    if isinstance(part, (Text, Thinking, Artifact)):
        return replace(part, text=uncoloured(part.text)) if "\x1b" in part.text else part
    if isinstance(part, ToolCall) and (part.input or part.output):
        return replace(part, input=uncoloured(part.input), output=uncoloured(part.output))
    return part
