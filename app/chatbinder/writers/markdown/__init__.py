"""The Markdown transcript."""
