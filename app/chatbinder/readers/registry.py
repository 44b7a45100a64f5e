"""Every reader, in the order in which they are asked whether a value is theirs."""

from chatbinder.files import File, FileIndex
from chatbinder.intake.layout import Layout
from chatbinder.model import Conversation
from chatbinder.readers import (
    aistudio,
    chatgpt,
    claude,
    claude_code,
    claudius,
    clipper,
    codex,
    copilot,
    deepseek,
    documents,
    gemini,
    generic,
    grok,
    librechat,
    mistral,
    openwebui,
    perplexity,
)
from chatbinder.readers.reader import Reader

READERS: tuple[Reader, ...] = (
    clipper.READER,
    documents.PASTE_READER,
    documents.READER,
    # DeepSeek's chats have a `mapping` like ChatGPT's.
    deepseek.READER,
    chatgpt.READER,
    claude.READER,
    chatgpt.PRIVATE,
    claude.PRIVATE,
    *grok.READERS,
    perplexity.READER,
    mistral.READER,
    aistudio.READER,
    openwebui.READER,
    *librechat.READERS,
    claude_code.READER,
    codex.READER,
    *gemini.READERS,
    copilot.READER,
    # The last two accept nearly anything that has a role and content.
    claudius.READER,
    *generic.READERS,
)

LAYOUT = Layout([reader.places for reader in READERS])
# By platform.
NAMED_BY_OPENING = {reader.name for reader in READERS if reader.ids_from_opening}
RESUMED = {reader.name for reader in READERS if reader.resumes}
SIGNED = {reader.name: reader.signed for reader in READERS if reader.signed}


def holds_signed_addresses(conversation: Conversation) -> bool:
    return conversation.platform in SIGNED and SIGNED[conversation.platform](conversation)


def name_of(file: File, index: FileIndex) -> str:
    """What a file that no message names was called."""
    names = (reader.name_of(file, index) for reader in READERS if reader.name_of)
    return next(filter(None, names), file.name)
