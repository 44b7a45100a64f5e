"""ChatGPT's account export, from 2023 to the slim shape of 2026."""

from chatbinder.readers.chatgpt.conversation import read
from chatbinder.readers.reader import Json, Reader
from chatbinder.readers.shared.fields import as_dict, dig


def _recognises(value: Json) -> bool:
    if "mapping" not in value:
        return "current_node" in value
    if "current_node" in value or "create_time" in value:
        return True
    # DeepSeek has a mapping too, but its messages have no author.
    return any(dig(node, "message", "author") for node in as_dict(value["mapping"]).values())


READER = Reader("chatgpt", _recognises, read, wrapper="conversations")
