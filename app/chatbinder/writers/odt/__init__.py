"""OpenDocument text (ODF 1.3)."""
