"""Plain text for reading: no Markdown marks, tables in columns, and formulas in Unicode."""

from chatbinder.writers.text.document import TextWriter

__all__ = ["TextWriter"]
