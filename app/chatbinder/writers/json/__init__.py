"""Structured JSON: `ai-chat-extractor/conversation@2`."""
