"""Typesetting with Typst, for the PDF and PNG writers."""
