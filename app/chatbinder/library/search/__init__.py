"""The search that ranks and forgives: see docs/searching.md."""

from chatbinder.library.search.hits import Hit, Matches
from chatbinder.library.search.marker import Marker, Passage, Span
from chatbinder.library.search.ranking import Assumption
from chatbinder.library.search.searcher import Searcher

__all__ = ["Assumption", "Hit", "Marker", "Matches", "Passage", "Searcher", "Span"]
