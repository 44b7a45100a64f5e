"""Claude's account export, and the web app's JSON that browser extensions save."""

from chatbinder.readers.claude.conversation import read
from chatbinder.readers.reader import Reader

READER = Reader("claude", lambda value: "chat_messages" in value, read, wrapper="conversations")
