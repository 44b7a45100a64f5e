"""Every conversation that was read: merged, summarised, stored and searchable."""

from chatbinder.library.library import Library
from chatbinder.library.query import Query
from chatbinder.library.summary import Summary

__all__ = ["Library", "Query", "Summary"]
