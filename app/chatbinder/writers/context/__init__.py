"""Context files: lean Markdown for another assistant to read, within a number of words."""

from chatbinder.writers.context.writer import ContextWriter, decode_chapter, front_of, front_words

__all__ = ["ContextWriter", "decode_chapter", "front_of", "front_words"]
