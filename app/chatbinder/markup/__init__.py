"""Markdown as one tree for every rendered format, with its math and code colours."""
