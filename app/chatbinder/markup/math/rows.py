"""Finding the structure that LaTeX leaves implicit in a row: words, pairs of brackets, operands."""

from itertools import groupby
from xml.etree.ElementTree import Element

from chatbinder.markup.math.elements import BARS, CLOSERS, OPENERS, SIDES, branch, ems_of, leaf

# Operators that bind more tightly than a sum or an integral.
_WITHIN_OPERAND = frozenset("⋅×/∗∘⊗⊙!′…⋯") | BARS


def structured(items: list[Element]) -> list[Element]:
    if len(items) > 1:
        items = _with_pairs(_with_words(items))
    return _with_operands(items)


def core(item: Element) -> Element:
    """An item without its scripts or limits."""
    return item[0] if item.tag in SIDES and not item.get("class") else item


def _word_key(item: Element) -> tuple[str, str] | None:
    variant = item.get("mathvariant", "")
    if item.tag == "mtext":
        return "mtext", variant
    if variant and item.tag == "mi" and "class" not in item.attrib and (item.text or "").isalpha():
        return ("mi", variant) if (item.text or "").isascii() else None
    return None


def _with_words(items: list[Element]) -> list[Element]:
    joined = []
    for key, run in groupby(items, _word_key):
        if key:
            joined.append(leaf(key[0], "".join(item.text or "" for item in run), key[1]))
        else:
            joined.extend(run)
    return joined


def _with_pairs(items: list[Element]) -> list[Element]:
    """Any opener pairs with any closer, as in [0, 1). A bar may also stay alone, as in P(A|B)."""
    done: list[Element] = []
    brackets: list[int] = []
    # The bars still open, for the row itself and inside each open bracket.
    bars: list[list[int]] = [[]]
    for item in items:
        mark = core(item)
        text = mark.text if mark.tag == "mo" and "stretchy" in mark.attrib else ""
        if text in OPENERS and mark is item:
            brackets.append(len(done))
            bars.append([])
        elif text in CLOSERS and brackets:
            bars.pop()
            _close(done, brackets.pop(), item)
            continue
        elif bars[-1] and (text == "⟩" or (text == done[bars[-1][-1]].text and done[-1].tag != "mo")):
            _close(done, bars[-1].pop(), item)
            continue
        elif text in BARS and mark is item:
            bars[-1].append(len(done))
        done.append(item)
    return done


def _close(done: list[Element], start: int, item: Element) -> None:
    opener, closer = done[start], core(item)
    if opener.get("stretchy") != closer.get("stretchy"):
        opener.set("stretchy", "true")
        closer.set("stretchy", "true")
    pair = branch("mrow", [opener, branch("mrow", _with_operands(done[start + 1 :])), closer], "fenced")
    if closer is not item:
        item[0], pair = pair, item
    done[start:] = [pair]


def _with_operands(items: list[Element]) -> list[Element]:
    """Works from the right, so that a sum of sums needs no recursion."""
    done: list[Element] = []
    # done[edge:] is the term that follows the item in hand.
    edge = 0
    for item in reversed(items):
        head = core(item)
        if head.get("largeop"):
            done[edge:] = [branch("mrow", [item, branch("mrow", reversed(done[edge:]))], "nary")]
        elif head.get("class") == "function":
            argument = [done.pop()] if len(done) > edge and done[-1].tag not in ("mo", "mspace") else []
            done.append(branch("mrow", [item, branch("mrow", argument)], "apply"))
        else:
            done.append(item)
            if _ends_term(head):
                edge = len(done)
    done.reverse()
    return done


def _ends_term(item: Element) -> bool:
    if item.tag == "mspace":
        return ems_of(item) >= 1
    return item.tag == "mo" and item.text not in _WITHIN_OPERAND
