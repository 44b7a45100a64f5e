"""The `chatbinder` command."""

from chatbinder.cli.run import main

__all__ = ["main"]
