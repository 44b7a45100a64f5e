"""The `chatbinder` command."""

from chatbinder.cli.run import command, main

__all__ = ["command", "main"]
