"""Context files: lean Markdown for another assistant to read, within a number of words."""

from chatbinder.writers.context.writer import decode_chapter, front_of, front_words

__all__ = ["decode_chapter", "front_of", "front_words"]
