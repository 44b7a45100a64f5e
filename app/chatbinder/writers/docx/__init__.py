"""Word documents: the body is written as strings into the reference document that the build authors."""

from chatbinder.writers.docx.document import DocxWriter

__all__ = ["DocxWriter"]
