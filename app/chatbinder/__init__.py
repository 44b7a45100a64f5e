"""Chatbinder turns AI chat exports into documents. The names here are its public API; see docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING

from chatbinder.version import __version__

if TYPE_CHECKING:
    from chatbinder.api import Archive, NothingToReadError, convert
    from chatbinder.bundle import Report
    from chatbinder.library import Query, Summary
    from chatbinder.options import Options

__all__ = ["Archive", "NothingToReadError", "Options", "Query", "Report", "Summary", "__version__", "convert"]


def __getattr__(name: str) -> object:
    # On demand, so that the page starts without importing the stages that it does not need yet.
    if name in __all__:
        return getattr(import_module("chatbinder.api"), name)
    raise AttributeError(name)
