"""Structured JSON: `ai-chat-extractor/conversation@2`."""

from chatbinder.writers.json.writer import JsonWriter

__all__ = ["JsonWriter"]
