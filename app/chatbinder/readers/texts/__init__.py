"""Markdown and plain text: exporters' transcripts, our own Markdown, and anything else as one answer."""
