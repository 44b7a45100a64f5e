"""Every reader, in the order in which they are asked whether a value is theirs."""

from chatbinder.readers import (
    aistudio,
    claude_code,
    claudius,
    clipper,
    codex,
    deepseek,
    librechat,
    mistral,
    openwebui,
    perplexity,
)
from chatbinder.readers.reader import Reader

READERS: tuple[Reader, ...] = (
    clipper.READER,
    # DeepSeek's chats have a `mapping` like ChatGPT's.
    deepseek.READER,
    perplexity.READER,
    mistral.READER,
    aistudio.READER,
    openwebui.READER,
    *librechat.READERS,
    claude_code.READER,
    codex.READER,
    # The last two accept nearly anything that has a role and content.
    claudius.READER,
)
