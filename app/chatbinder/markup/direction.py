"""Which way a block of text reads."""

from collections.abc import Iterable, Iterator

from chatbinder.markup.tree import Inline, Link, Run, Styled
from chatbinder.patterns import regex

_RTL = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
_ANY_RTL = regex(f"[{_RTL}]")
_WORD = regex(rf"([{_RTL}]+)|https?://\S+|[^\W\d_{_RTL}]+")
_CHARACTERS_JUDGED = 2000
# In words.
_LONGEST_NAME = 4


def has_rtl(text: str) -> bool:
    return not text.isascii() and _ANY_RTL.search(text) is not None


def is_rtl(text: str) -> bool:
    """Whether the text reads right to left.

    The first letter alone would misjudge an Arabic sentence that opens with "Python", and an English one that
    opens with a Hebrew word. So the first word decides unless the other direction has clearly more words.
    """
    if not has_rtl(text):
        return False
    words = [bool(word[1]) for word in _WORD.finditer(text, 0, _CHARACTERS_JUDGED) if "://" not in word[0]]
    if not words:
        return False
    share = sum(words) / len(words)
    return share >= 0.25 if words[0] else share > 0.5


def reads_rtl(inlines: Iterable[Inline], within_rtl: bool = False) -> bool:
    """The direction of a block's prose. In a right-to-left list or quote only a foreign sentence differs."""
    text = " ".join(_prose(inlines))
    return (has_rtl(text) or len(text.split()) <= _LONGEST_NAME) if within_rtl else is_rtl(text)


def _prose(inlines: Iterable[Inline]) -> Iterator[str]:
    for node in inlines:
        if isinstance(node, Run):
            yield node.text
        elif isinstance(node, Styled | Link):
            yield from _prose(node.children)
