"""The Markdown transcript."""

from chatbinder.writers.markdown.writer import MarkdownWriter

__all__ = ["MarkdownWriter"]
