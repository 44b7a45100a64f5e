"""What was typed into the search box, parsed. Any text is a valid request."""

import re
from dataclasses import dataclass, replace

from chatbinder.library.folding import fold
from chatbinder.library.query import PHRASE_OR_WORD
from chatbinder.library.search.document import SHOWN, Columns
from chatbinder.library.search.languages import FILLERS, with_articles
from chatbinder.library.search.words import UNSPACED, words
from chatbinder.patterns import regex

_PIECE = regex(rf'(-(?=[\w"“„«「]))?(?:(?i:(title|tag|from)):\s*)?(?:{PHRASE_OR_WORD}|$)')
_SPEAKERS: dict[str, Columns] = {"me": ("me",), "ai": ("ai",)}
# Of a long paste, only the beginning is looked for.
_MOST_CHARACTERS = 1000


@dataclass(frozen=True, slots=True)
class Term:
    """Words in a row, in any of several spellings. The first is the one that was typed."""

    spellings: tuple[str, ...]
    columns: Columns = SHOWN
    # Its last word may go on, as it is still being typed.
    open: bool = False
    quoted: bool = False

    @property
    def text(self) -> str:
        return self.spellings[0]

    @property
    def filler(self) -> bool:
        return self.text in FILLERS or (len(self.text) == 1 and self.text.isascii())

    @property
    def weak(self) -> bool:
        """Too common to tell one text from another."""
        return self.filler or (self.open and len(self.text) < 3)


@dataclass(frozen=True, slots=True)
class Request:
    # A full match holds one term of every choice, and none that is unwanted.
    choices: tuple[tuple[Term, ...], ...]
    unwanted: tuple[Term, ...]
    # Folded tags, each with whether it is wanted.
    tags: tuple[tuple[bytes, bool], ...]
    # What is looked for letter by letter where there is no word, such as "=>".
    symbols: str


def parse(text: str) -> Request:
    text = text[:_MOST_CHARACTERS]
    pieces = [piece for piece in _PIECE.finditer(text) if piece[0]]
    speakers = (_SPEAKERS.get((piece[4] or "").lower()) for piece in pieces if _field(piece) == "from")
    columns = next(filter(None, speakers), SHOWN)
    choices: list[tuple[Term, ...]] = []
    unwanted, tags, symbols, either = [], [], "", False
    for piece in pieces:
        minus, field, value = piece[1], _field(piece), piece[3] or piece[4] or ""
        last = piece.end() == len(text)
        if field == "from":
            if value.lower() in _SPEAKERS or (last and value.lower() in ("", "m", "a")):
                continue
            value = piece[0]
        if field == "tag":
            tags += [(fold(value), not minus)] * bool(value)
        elif piece[0] == "OR" and choices:
            either = True
        elif spelling := words(value).decode():
            typing = last and not minus and value[-1].isalnum() and text.endswith(value)
            where: Columns = ("title",) if field == "title" else columns
            term = term_of(spelling, where, typing, quoted=bool(piece[3]))
            if minus:
                unwanted.append(term)
            else:
                choices.append((*choices.pop(), term) if either else (term,))
            either = False
        elif value != "-":
            symbols = value.strip()
    return Request(tuple(choices), tuple(unwanted), tuple(tags), "" if choices else symbols)


def term_of(spelling: str, columns: Columns, typing: bool, quoted: bool = False) -> Term:
    spellings = (spelling,) if quoted else with_articles(spelling)
    return Term(spellings, columns, typing and not UNSPACED.match(spelling[-1]), quoted)


def taken_apart(term: Term) -> list[Term]:
    """The single words of "well-known", or the likely ones of a run of Chinese: two characters each."""
    if term.quoted or " " not in term.text:
        return [term]
    # A Thai word has about four letters and marks.
    parts = re.findall(rf"(?:[\u0e00-\u0eff] ){{1,4}}|(?:{UNSPACED.pattern} ){{1,2}}|\S+ ", term.text + " ")
    terms = [term_of(part.strip(), term.columns, typing=False) for part in parts]
    return [*terms[:-1], replace(terms[-1], open=term.open)]


def _field(piece: re.Match[str]) -> str:
    return (piece[2] or "").lower()
