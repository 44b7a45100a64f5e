"""What a search found. It is held as sets, and ranked only as far as somebody looks."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

from chatbinder.library.search.marker import Marker
from chatbinder.library.search.ranking import Assumption, Scores
from chatbinder.library.search.sets import bits_of, in_order, numbers_in
from chatbinder.library.summary import Summary

# "some" are the full matches so far, while conversations that are not indexed are being read.
Stage = Literal["some", "full", "near"]


class Hit(Struct, frozen=True, gc=False):
    summary: Summary
    # Finds this hit's passage, and the words to mark.
    marker: Marker
    near: bool = False
    # Why it is only near.
    assumed: tuple[Assumption, ...] = ()


class Scope:
    """The conversations to search among, in the order that equally good matches keep."""

    def __init__(self, summaries: list[Summary], numbers: Mapping[str, int]) -> None:
        self.summaries, self.numbers = list(summaries), numbers
        # By number.
        self.places = {numbers[summary.key]: place for place, summary in enumerate(summaries)}
        self.keys = bits_of(self.places)


@dataclass(frozen=True, slots=True)
class Matches:
    stage: Stage
    scope: Scope
    scores: Scores
    marker: Marker

    @property
    def count(self) -> int:
        return self.scores.keys.bit_count()

    def ranked(self, best: bool = True) -> Iterator[Summary]:
        """If not `best`, in the scope's order."""
        scope, scores = self.scope, self.scores
        if best and scores.weights:
            rows = sorted(
                (-(points + scores.weights.get(number, 0)), scope.places[number])
                for points, tier in scores.tiers.items()
                for number in numbers_in(tier)
            )
            yield from (scope.summaries[place] for _, place in rows)
            return
        tiers = [tier for _, tier in sorted(scores.tiers.items(), reverse=True)]
        for tier in tiers if best else [scores.keys]:
            yield from (scope.summaries[place] for place in in_order(tier, scope.places))

    def hit(self, key: str) -> Hit | None:
        bit = 1 << (number := self.scope.numbers.get(key, 0))
        if not bit & self.scores.keys:
            return None
        assumed = next((assumed for assumed, group in self.scores.assumed.items() if bit & group), ())
        return Hit(self.scope.summaries[self.scope.places[number]], self.marker, bool(assumed), assumed)
