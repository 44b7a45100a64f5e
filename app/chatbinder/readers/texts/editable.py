"""A message as the Markdown that a person would edit."""

import base64
import hashlib

from chatbinder.model import Image, Message, Text, Thinking
from chatbinder.readers.shared.markdown import escaped, markdown_link
from chatbinder.readers.shared.stretches import spliced


def editable(message: Message) -> str:
    """Citations are links in parentheses, reasoning is in tags, and pictures are embedded."""
    thoughts = "\n\n".join(part.text for part in message.parts if isinstance(part, Thinking))
    blocks = [f"<think>\n{thoughts}\n</think>"] if thoughts else []
    for part in message.parts:
        if isinstance(part, Text):
            links = (((cited.at, cited.at), f" ({markdown_link(cited.source)})") for cited in part.citations)
            blocks.append(spliced(part.text, links))
        elif isinstance(part, Image):
            data = part.file and part.file.data
            address = "data:image/png;base64," + base64.b64encode(data).decode() if data else part.url
            blocks.append(f"![{escaped(part.alt or part.name)}]({address or 'missing'})")
    if message.sources:
        blocks.append("\n".join(f"- {markdown_link(source)}" for source in message.sources))
    return "\n\n".join(blocks)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
