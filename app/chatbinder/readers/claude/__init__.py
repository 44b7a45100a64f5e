"""Claude's account export, and the web app's JSON that browser extensions save."""

from chatbinder.intake.layout import Places
from chatbinder.readers.claude import private
from chatbinder.readers.claude.conversation import read
from chatbinder.readers.reader import Reader

_FRAMES = r"artifacts/[^/]+/(?:versions/|artifact\.json$|page\.md$)"
_PLACES = Places(
    uploads=_FRAMES,
    tables=_FRAMES,
    account=r"(?:users | login_history | reflections/[0-9a-f-]{36})\.json$",
    private=r"(?:projects|memories)(?:/[0-9a-f-]{36})?\.json$",
    unread_parts=r"(?:design_chats|claude_code_cloud)\b[^/]*",
)

READER = Reader(
    "claude", lambda value: "chat_messages" in value, read, wrapper="conversations", places=_PLACES
)
PRIVATE = Reader("claude-private", private.recognises, private.read, private=True)
