"""Which conversations match, fully or nearly, and how well. It all works on their numbers."""

from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from chatbinder.library.search.document import SHOWN, Columns
from chatbinder.library.search.index import SHORT, Index
from chatbinder.library.search.languages import FILLERS
from chatbinder.library.search.request import Term, taken_apart
from chatbinder.library.search.scan import Scan
from chatbinder.library.search.sets import Bits, numbers_in, union
from chatbinder.library.search.vocabulary import Vocabulary

Source = Index | Scan
# Each with the conversations that it answers for.
Sources = Sequence[tuple[Source, Bits]]
Choices = Sequence[Sequence[Term]]
Kind = Literal["apart", "ending", "typo", "inside", "aside", "missing"]

_COSTS: dict[Kind, float] = {"apart": 0.5, "ending": 1, "typo": 1.5, "inside": 2, "aside": 2.5, "missing": 6}
_PHRASE, _TITLE = 32, 12
# Points for lying within this many further words.
_DISTANCES = ((6, 6), (40, 4))
# Finer ranking costs time for each match, and says little about words that are everywhere.
_MANY = 1500
_MOST_LOOSENED = 16
_MOST_MENDED = 6
_SENTENCE_WORDS = 6


class Assumption(NamedTuple):
    """How a near match departs from one word of the query. For a typo, `meant` is the word found."""

    kind: Kind
    word: str
    meant: str = ""


Assumptions = tuple[Assumption, ...]


class Way(NamedTuple):
    """One way to meet a word of the query. With no assumption, it is as typed."""

    term: Term
    assumption: Assumption | None


@dataclass(slots=True)
class Scores:
    """Who matches, and how well. Few sums of points occur, so each has a set."""

    keys: Bits = 0
    tiers: dict[float, Bits] = field(default_factory=lambda: defaultdict(int))
    # Up to one point more, by number.
    weights: dict[int, float] = field(default_factory=dict)
    # Of near matches.
    assumed: dict[Assumptions, Bits] = field(default_factory=lambda: defaultdict(int))

    def add(self, keys: Bits, tiers: dict[float, Bits], cost: float = 0) -> None:
        self.keys |= keys
        for points, tier in tiers.items():
            if part := tier & keys:
                self.tiers[points - cost] |= part

    def only(self, keys: Bits) -> "Scores":
        some = Scores(weights=dict(self.weights))
        some.add(self.keys & keys, self.tiers)
        return some


def holding_any(source: Source, terms: Sequence[Term]) -> Bits:
    return union(map(source.holding, terms))


def full_matches(source: Source, choices: Choices, keys: Bits, scores: Scores) -> Iterator[None]:
    """Adds to `scores` those of `keys` that hold a term of every choice."""
    for choice in choices:
        keys = keys and keys & holding_any(source, choice)
        yield
    if not keys:
        return
    scores.add(keys, (yield from _tiers(keys, _merits(source, choices, keys))))
    telling = [choice[0] for choice in choices if len(choice) == 1 and not _vague(choice[0])]
    rare = [term for term in telling if source.holding(term).bit_count() <= _MANY]
    if rare and keys.bit_count() > 1:
        weights = source.weights(rare)
        scores.weights |= {number: weights.get(number, 0) for number in numbers_in(keys)}


def _tiers(keys: Bits, merits: Iterable[tuple[float, Bits]]) -> Generator[None, None, dict[float, Bits]]:
    """Sorts `keys` by the sum of the points that they earn."""
    tiers = {0.0: keys}
    for points, earning in merits:
        before, tiers = tiers, defaultdict(int)
        for earned, tier in before.items():
            for total, part in (earned, tier & ~earning), (earned + points, tier & earning):
                if part:
                    tiers[total] |= part
        yield
    return tiers


def may_be_chance(choices: Choices, scores: Scores) -> bool:
    """Whether the query is a sentence that none of its matches has. Any long chat holds its common words."""
    terms = [choice[0] for choice in choices if len(choice) == 1 and not choice[0].quoted]
    is_sentence = len(terms) == len(choices) >= _SENTENCE_WORDS and sum(term.filler for term in terms) > 1
    if not (is_sentence and 0 < scores.keys.bit_count() <= _MANY):
        return False
    weights, tiers = scores.weights, scores.tiers.items()
    return all(points + weights.get(n, 0) < _PHRASE / 2 for points, tier in tiers for n in numbers_in(tier))


def without_chance(sources: Sources, choices: Choices, scores: Scores) -> Generator[None, None, Scores]:
    """Where some have all of the sentence but one word, the rest are only near."""
    texts, in_a_row = [choice[0].text for choice in choices], 0
    for source, keys in sources:
        for at in range(len(texts)):
            in_a_row |= keys & _in_a_row_without(source, texts, at, SHOWN)
            yield
    return scores.only(in_a_row) if in_a_row else scores


def _in_a_row_without(source: Source, texts: list[str], at: int, columns: Columns) -> Bits:
    sides = [" ".join(side) for side in (texts[:at], texts[at + 1 :]) if side]
    return source.close_together(sides, 2, columns)


def _vague(term: Term) -> bool:
    return term.filler or (term.open and len(term.text) <= SHORT)


def _affordable(term: Term) -> Term:
    """A short beginning is too costly to place, so it is taken as a whole word."""
    return replace(term, open=False) if term.weak else term


def _merits(source: Source, choices: Choices, keys: Bits) -> Iterator[tuple[float, Bits]]:
    """Points, and who earns them."""
    for choice in choices:
        if titled := [replace(term, columns=("title",)) for term in choice if "title" in term.columns]:
            yield _TITLE / len(choices), holding_any(source, list(map(_affordable, titled)))
    terms = [choice[0] for choice in choices if len(choice) == 1]
    if not terms:
        return
    columns = max((term.columns for term in terms), key=len)
    yield from _as_phrase(source, terms, columns, keys)
    telling = sorted(
        dict.fromkeys(term for term in terms if not _vague(term)), key=lambda t: source.holding(t).bit_count()
    )
    if len(telling) > 1 and keys.bit_count() > 1:
        many = keys.bit_count() > _MANY
        if many and source.holding(telling[0]).bit_count() > len(source.rows) / 2:
            return
        texts = [term.text for term in telling[: 2 if many else None]]
        for distance, points in _DISTANCES[: 1 if many else None]:
            yield points, source.close_together(texts, len(terms) + distance, columns)


def _as_phrase(
    source: Source, terms: list[Term], columns: Columns, keys: Bits
) -> Iterator[tuple[float, Bits]]:
    """Half the points for the phrase as far as it is typed, and half if its last word ends there."""
    texts, last = [term.text for term in terms], terms[-1]
    phrase = Term((" ".join(texts),), columns)
    # An earlier keystroke has asked for the words before the last, and seldom found them in a row.
    begun = source.holding(Term((" ".join(texts[:-1]),), columns)) if len(terms) > 2 else keys
    if len(terms) > 1 and _affordable(last).open and begun & keys:
        begun = source.holding(replace(phrase, open=True))
    yield _PHRASE / 2 * last.open, begun
    if begun & keys:
        yield _PHRASE / (1 + last.open), source.holding(phrase)


def ways_to_meet(choices: Choices, vocabulary: Vocabulary, few: bool) -> Iterator[list[Way]]:
    """For each word of the query, the likeliest way first. With `few` full matches, any may be a typo."""
    apart = [
        [[part] for part in taken_apart(choice[0])] if len(choice) == 1 else [choice] for choice in choices
    ]
    singles = [choice for parts in apart for choice in parts]
    for choice in singles if len(singles) <= _MOST_LOOSENED else choices:
        ways = [Way(term, None) for term in choice]
        for term in choice if len(choices) <= _MOST_LOOSENED else ():
            ways += _loosened(term, vocabulary, few and len(choices) == 1)
        yield ways


def _loosened(term: Term, vocabulary: Vocabulary, suspect: bool) -> Iterator[Way]:
    word = term.text
    forms: list[str] = []
    if not (term.quoted or term.filler or " " in word):
        endings = [form for spelling in term.spellings[:2] for form in vocabulary.endings(spelling)]
        longer = [other for other in vocabulary.around(word) if other not in endings]
        known = word in vocabulary or (term.open and any(form.startswith(word) for form in endings + longer))
        guesses = vocabulary.corrections(word, term.open) if not known or (suspect and len(word) > 4) else []
        options: list[tuple[Kind, list[str]]] = [("ending", endings)]
        options += [("typo", [guess]) for guess in guesses if guess not in endings]
        options += [("inside", longer)]
        for kind, spellings in options:
            if spellings:
                meant = spellings[0] if kind == "typo" else ""
                yield Way(Term(tuple(spellings), term.columns), Assumption(kind, word, meant))
        forms = endings + guesses
    if term.columns == SHOWN:
        typed = replace(term, columns=("aside",), open=term.open and len(word) > SHORT)
        yield Way(typed, Assumption("aside", word))
        if forms:
            yield Way(Term(tuple(forms), ("aside",)), Assumption("aside", word))


def near_matches(
    source: Source, words: Sequence[Sequence[Way]], keys: Bits, finely: bool, scores: Scores
) -> Iterator[None]:
    """Adds those of `keys` that meet all the words in some way, or all but one, or all but fillers."""
    terms = [ways[0].term for ways in words]
    groups: dict[Assumptions, Bits] = {(): keys}
    for at, ways in enumerate(words):
        others = terms[:at] + terms[at + 1 :]
        spare = not terms[at].quoted and not all(map(_vague, others))
        groups = yield from _narrowed(source, groups, ways, spare)
    finely = finely and bool(groups) and 1 < len(terms) <= _MOST_LOOSENED
    tiers = yield from _tiers(keys, _nearly_in_order(source, words) if finely else ())
    for assumed, group in groups.items():
        assumptions = assumed or (Assumption("apart", " ".join(term.text for term in terms)),)
        # A passage that lies wholly aside is no worse than one word there.
        cost = (
            sum(_COSTS[kind] for kind in {assumption.kind for assumption in assumptions}) + len(assumed) / 4
        )
        # Of two that each lack a word, the one that has the rarer word is likelier.
        lacking = [term for term in terms if Assumption("missing", term.text) in assumed]
        cost -= sum(source.holding(term).bit_count() / len(source.rows) for term in lacking)
        scores.add(group, tiers, cost)
        scores.assumed[assumptions] |= group


def _narrowed(
    source: Source, groups: dict[Assumptions, Bits], ways: Sequence[Way], spare: bool
) -> Generator[None, None, dict[Assumptions, Bits]]:
    """Splits each group by the first way in which its members meet one more word."""
    narrowed: dict[Assumptions, Bits] = defaultdict(int)
    for term, assumption in ways:
        if not any(groups.values()):
            break
        held = source.holding(term)
        for assumed, group in groups.items():
            if met := group & held:
                narrowed[(*assumed, assumption) if assumption else assumed] |= met
                groups[assumed] ^= met
        yield
    for assumed, group in groups.items() if spare else ():
        missing = [*(word for kind, word, _ in assumed if kind == "missing"), ways[0].term.text]
        if group and (len(missing) == 1 or FILLERS.issuperset(missing)):
            narrowed[*assumed, Assumption("missing", missing[-1])] = group
    return narrowed


def _nearly_in_order(source: Source, words: Sequence[Sequence[Way]]) -> Iterator[tuple[int, Bits]]:
    """Points for having all the words but one in a row, or at least close together."""
    terms = [ways[0].term for ways in words]
    texts = [term.text for term in terms]
    widest = max((term.columns for term in terms), key=len)
    columns: Columns = (*SHOWN, "aside") if widest == SHOWN else widest
    mended = in_order = close = 0
    for at, ways in enumerate(words):
        before, after = texts[:at], texts[at + 1 :]
        around = _in_a_row_without(source, texts, at, columns) if len(texts) > 2 else None
        in_order |= around or 0
        yield 0, 0
        forms = [
            form
            for term, assumed in ways
            if assumed and term.columns != ("aside",)
            for form in term.spellings
        ]
        for form in forms[:_MOST_MENDED] if around is None or around.bit_count() > 1 else ():
            mended |= source.holding(Term((" ".join([*before, form, *after]),), columns))
            yield 0, 0
    for at in range(len(terms)) if not in_order else ():
        telling = [term.text for term in terms if term is not terms[at] and not _vague(term)]
        if len(telling) > 1:
            close |= source.close_together(telling, len(terms) + 6, columns)
            yield 0, 0
    yield from ((8, mended), (12, in_order), (4, close))
    for term in terms:
        if not _vague(term) and "title" in term.columns:
            yield 1, source.holding(replace(term, columns=("title",)))
