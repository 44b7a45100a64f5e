"""Text as a row of folded words. Chats, queries and marks all pass through here, and so they agree.

Punctuation only separates. In scripts that leave no space between words, each character counts as a word, and
what a person types is found as a phrase of them. A change here needs a new `index.VERSION`.
"""

import html
import re
import unicodedata
from bisect import bisect_left, bisect_right
from functools import cache
from itertools import accumulate

from chatbinder.library.folding import fold_character, replace_characters
from chatbinder.patterns import regex

_ASCII = bytes(range(128))
_SEPARATED = bytes(
    byte if byte > 127 else ord(chr(byte).lower()) if chr(byte).isalnum() else 32 for byte in range(256)
)
# Thai and Lao, Myanmar, Khmer, kana and Han. Korean has spaces, but joins its particles to the word.
UNSPACED = regex(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
    "\U00020000-\U0003ffff]"
)
# Arabic and Persian letters that are typed for one another.
_SAME = str.maketrans("ةىیکٱ", "هييكا")
# The parts of a Hangul or kana syllable, as macOS and half-width text spell it.
TRAILING = "\u1161-\u11c2\u3099\u309a\uff9e\uff9f"
_SYLLABLE = regex(f".[{TRAILING}]+")
# Entities and tags, which may stand within a word. `sieve.py` must know of all such markup.
JOINING = (r"&\#?\w{2,32};", r"</?(?:br|b|i|u|em|strong|sub|sup|kbd|mark)\ ?/?>")
# Each choice opens with a plain character, which lets the scan skip the rest of the text quickly.
_MARKUP = regex(
    r"""
      \]\( <? (?:https?:|sandbox:|mailto:|www\.|[\#/.])  # a link's address
      (?>[^\s()]|\([^\s()]*\)){0,2000}+ (?:\ "[^"\n]{0,300}")? \)
    | \*(?<=[^\W\d]\*) [^\W\d]{2,30} \*(?!\*)    # emphasis that starts within a word
    | \*(?<!\w\*)(?<!\*\*) [^\W\d]{1,30} \*(?=\w)  # or ends within one
    | \+(?<=\b[cC]\+)\+ | \#(?<=\b[cCfF]\#)        # C++, C# and F# are not C and F
    | """
    + "|".join(JOINING),
    re.VERBOSE,
)
_UNSEEN = ("**", "~~", "`")
_ANY_MARKUP = regex("|".join([_MARKUP.pattern, *map(re.escape, _UNSEEN), _SYLLABLE.pattern]), re.VERBOSE)
LANGUAGE_MARK = "ǂ"
_LANGUAGES = {"++": f"{LANGUAGE_MARK * 2} ", "#": f"{LANGUAGE_MARK} "}


@cache
def spelled(char: str) -> str:
    """What a character adds to the row of words."""
    if char.isascii():
        return chr(_SEPARATED[ord(char)])
    if unicodedata.category(char) == "Cf":
        return ""
    folded = "".join(map(_separated, fold_character(char).decode().translate(_SAME)))
    return f" {folded} " if unicodedata.category(char) == "So" else folded


def _separated(char: str) -> str:
    kind = unicodedata.category(char)
    if kind == "Nd":
        return str(unicodedata.digit(char))
    if kind[0] not in "LMN" and kind != "So":
        return " "
    return f" {char} " if UNSPACED.match(char) else char.lower()


def _shown(markup: re.Match[str]) -> str:
    source = markup[0]
    if source[0] == "&":
        return html.unescape(source)
    if source[0] in "]<":
        return " " if source[0] == "]" or source.startswith("<br") else ""
    return _LANGUAGES.get(source) or unicodedata.normalize("NFKC", source).strip("*~`")


def without_markup(text: str, hidden: list[str] | None = None) -> str:
    """About what Markdown shows, without parsing it. Addresses and entities are added to `hidden`."""

    def shown(markup: re.Match[str]) -> str:
        if hidden is not None and markup[0][0] in "]&<":
            hidden.append(markup[0][1:])
        return _shown(markup)

    text = _MARKUP.sub(shown, text)
    for mark in _UNSEEN:
        text = text.replace(mark, "")
    return text


def words(text: str, hidden: list[str] | None = None) -> bytes:
    """The words in UTF-8, with one space between them."""
    text = without_markup(text, hidden)
    data = text.encode(errors="replace").translate(_SEPARATED)
    if not text.isascii():
        others = set(data.translate(None, _ASCII).decode())
        if _SYLLABLE.search(" " + "".join(others)):
            data = _SYLLABLE.sub(_shown, data.decode()).encode()
            others = set(data.decode())
        data = replace_characters(data, {char: new for char in others if (new := spelled(char)) != char})
    return b" ".join(data.split())


class SpelledOut:
    """`words(text)` but for the number of spaces, made slowly so that it leads back to the text."""

    def __init__(self, text: str) -> None:
        self._text = text
        pieces = list(map(spelled, text))
        # Where markup that stands for letters ends, by where it starts.
        self._markup: dict[int, int] = {}
        for markup in _ANY_MARKUP.finditer(text):
            start, end = markup.span()
            if markup[0][0] == "*":
                pieces[start] = pieces[end - 1] = ""
            else:
                pieces[start:end] = ["".join(map(spelled, _shown(markup)))] + [""] * (end - start - 1)
                self._markup[start] = end
        self.row = "".join(pieces)
        self._ends = list(accumulate(map(len, pieces)))

    def in_text(self, start: int, end: int) -> tuple[int, int]:
        last = bisect_left(self._ends, end)
        end = self._markup.get(last, last + 1)
        while end < len(self._text) and unicodedata.combining(self._text[end]):
            end += 1
        return bisect_right(self._ends, start), end


def readable(text: str) -> str:
    """For a snippet: one line, without the marks of links, headings, lists, tables and escapes."""
    text = re.sub(
        r"!?\[(?=[^\[\]\n]*\]\()|(?m:^ *(?:#+|>+|[-*+]) )|\\[()]|\\(?=[_*#.\[\]|$-])|\|[-:| ]*", _gap, text
    )
    text = _MARKUP.sub(lambda markup: {"+": "++", "#": "#", "]": ""}.get(markup[0][0], _shown(markup)), text)
    return " ".join(re.sub(r"\*\*|~~|`|(?<!\w)\*(?=\w)|(?<=\w)\*(?!\w)", "", text).split())


def _gap(mark: re.Match[str]) -> str:
    return " " if mark[0][0] == "|" else ""
