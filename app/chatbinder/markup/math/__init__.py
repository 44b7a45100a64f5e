"""LaTeX formulas as one small, regular MathML tree, from which every format draws its own math.

The tree has no namespace and holds only what is listed here. Only the four tokens have text, which is
never empty except in a fence, and nothing has a tail. A "row" has any number of children, even none. Every
other child is exactly one element: a token, a construct or an `mrow`.

Tokens
    mi      One letter or ordinary symbol (x, α, ∞, ∂). Under an upright font, a whole word ("kg").
            With class="function", an upright name ("sin", "lim", "arg max"): see `apply`.
    mn      A number.
    mo      An operator, relation, punctuation mark, prime or lone bracket. Minus is U+2212. It may be a word
            ("mod", or one made by `\\mathrel`). `stretchy` is "true" or "false" on brackets, bars and
            arrows; `minsize` ("1.2em") is on a bracket from `\\big` and its kin;
            largeop="true" is on ∑, ∫ and their kin: see `nary`.
    mtext   Upright text in any script. Its spaces, also at its ends, are ordinary ones, and count.
    `mathvariant` on mi, mn and mtext is one of normal, italic, bold, bold-italic, double-struck, script,
    bold-script, fraktur, bold-fraktur, sans-serif, bold-sans-serif and monospace; the text stays in plain
    letters, and `styled_letters` gives Unicode's. Without it a one-letter mi is italic, and the rest upright.

Rows
    math                    The root; display="block" or "inline".
    mrow                    A group.
    mrow class="fenced"     Exactly [mo, mrow, mo]: a pair of brackets and what they hold. A bracket's text is
                            "" where there is none, as on the right of cases. Both have stretchy="true" if
                            they grow with the content and "false" if they were typed bare. A `\\middle` is a
                            stretchy mo inside. Matrices, cases and binomials get their brackets this way.
    mrow class="nary"       Exactly [operator, mrow]: a largeop mo, bare or as the base of scripts or limits,
                            and its operand, which may be empty.
    mrow class="apply"      Exactly [name, mrow]: a function mi, bare or as the base of scripts or limits, and
                            its argument, which may be empty.
    msqrt                   A square root of its children.
    menclose                notation="box", "updiagonalstrike", "downdiagonalstrike", both of those with a
                            space between, or "horizontalstrike".
    mphantom                Takes its children's room and shows nothing.
    mstyle                  Has displaystyle="true" or "false", or mathcolor="#RRGGBB". Safe to treat as mrow.

Constructs
    mspace                  width="0.167em": always in em, and may be negative.
    mfrac                   [numerator, denominator]; linethickness="0" when it has no bar.
    mroot                   [radicand, index].
    msub, msup, msubsup     [base, below], [base, above], [base, below, above]. The base may be an empty mrow.
    munder, mover,          The same children. Whether limits go beside or under an operator is already
    munderover              decided. With a class, the second child is an mo with the mark:
        mover class="accent"            a key of `ACCENTS`, which gives its combining character
        munder, mover class="bar"       a line
        munder, mover class="brace"     one of ⏞ ⏟ ⏜ ⏝ ⎴ ⎵, or an arrow below; a label is a plain munder or
                                        mover around this one
    mtable                  Of mtr, each of the same number (one or more) of mtd, which are rows.
                            columnalign has "left", "center" or "right" for each column. class is "matrix",
                            "cases", "aligned" (columns alternate right and left, and meet with no gap) or
                            "lines" (one column). columnlines and rowlines, where there are any, have "solid"
                            or "none" for each gap.
"""

from functools import lru_cache
from xml.etree.ElementTree import Element

from chatbinder.limits import FORMULA_CHARACTERS, FORMULA_DEPTH
from chatbinder.markup.math.latex import Reader
from chatbinder.markup.math.letters import styled_letters
from chatbinder.markup.math.mathml import to_mathml
from chatbinder.markup.math.scanner import UnreadableError
from chatbinder.markup.math.vocabulary import ACCENTS
from chatbinder.model import Notice

__all__ = ["ACCENTS", "bad_formula", "read_formula", "read_or_warn", "styled_letters", "to_mathml"]

# One level of LaTeX, such as a bracket under an exponent, makes up to three levels of elements.
_ELEMENT_DEPTH = 3 * FORMULA_DEPTH


@lru_cache(maxsize=1024)
def read_formula(tex: str, display: bool) -> Element | None:
    """The tree of a formula, or None if it is empty, malformed, past the limits or has an unknown command.

    Results are shared between callers, who must not change them.
    """
    if len(tex) > FORMULA_CHARACTERS:
        return None
    root = Element("math", display="block" if display else "inline")
    try:
        root.extend(Reader(display).formula(tex))
    except UnreadableError:
        return None
    level = [root]
    for _ in range(_ELEMENT_DEPTH):
        if not (level := [child for parent in level for child in parent]):
            return root if len(root) else None
    return None


def read_or_warn(tex: str, display: bool, notices: list[Notice]) -> Element | None:
    if (root := read_formula(tex, display)) is None:
        notices.append(bad_formula(tex))
    return root


def bad_formula(tex: str) -> Notice:
    return Notice("bad_formula", tex[:60])
