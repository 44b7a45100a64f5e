"""Open WebUI, and Qwen Chat, which began as a copy of it."""

from chatbinder.readers.openwebui.chat import READER

__all__ = ["READER"]
