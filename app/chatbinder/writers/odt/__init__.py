"""OpenDocument text (ODF 1.3)."""

from chatbinder.writers.odt.document import OdtWriter

__all__ = ["OdtWriter"]
