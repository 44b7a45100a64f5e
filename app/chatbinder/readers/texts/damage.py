"""Repairing the formulas that ChatGPT's Copy button damages.

The button reads an answer as plain Markdown and writes it out again. So a backslash before punctuation is
lost, the delimiters' own included; a line above a lone "=" or "-" becomes a heading; and "_…_" becomes "*…*".
Brackets are ambiguous, so they become math only where TeX is evident.
"""

import re
from collections.abc import Callable, Iterator

from chatbinder import limits
from chatbinder.markup.markdown.formulas import formula_at
from chatbinder.markup.math import read_formula
from chatbinder.markup.prose import map_prose
from chatbinder.patterns import regex

_BLOCK = regex(
    r"""^(?P<lead>[ \t>]*+(?:(?:[-*+]|\d{1,9}[.)])[ ])?)(?P<heading>\#{1,2}[ ])?(?P<opener>\[|\$\$)[ \t]*+\n
        (?P<body>(?>(?![ \t>]*+(?:\#{1,2}[ ])?(?:\[|\]|\$\$)[ \t]*+$)[^\n]*+\n)++)
        (?P<indent>[ \t>]*+)(?:\]|\$\$)[ \t]*+$""",
    re.X | re.M,
)
_PARAGRAPH = regex(
    r"(?:(?P<marks>\#{1,2})[ ])?(?P<lines>.*+\n(?>(?!\#{1,2}[ ]).++\n)*+)(?P<blank>\n)?",
)
_UNDERLINE = regex(r"^[ \t>]*+={3,}[ \t]*$", re.M)
_INTACT = regex(r"\\[(\[]|\$|\\begin\{")
_BRACKET = regex(r"[()\n]|(?<!\S)\[ | \](?![(\[])")
_EVIDENT = regex(r"\\[a-zA-Z]{2}|[\^_]\{")
_SIGN = regex(r"[=^]|(?<![a-zA-Z]{2})_\w")
_TEX_WORDS = regex(r"\\(?:text\w*|math\w+|operatorname|begin|end)\*?\{[^{}]*\}|[_^]\{\w*\}|\\[a-zA-Z]+")
_PROSE = regex(
    r"""  [^\W\d_]{4} | \b(?:[a-z]{3}|or|if|is|in|of|to|as|at|by|so|vs)\b(?!\()  # a word
        | [^\x00-\u03ff\u2100-\u22ff]                                          # a script that math lacks
        | ["`] | \*\* | \w\.\w\.""",
    re.X,
)
_LETTER = regex(r"[a-zA-Z]")
_WORD_OR_UNIT = regex(r"[a-zA-Z]{2}|\d [a-zA-Z]")
# These also number the items of a list.
_ITEM_LETTER = regex(r"[a-dA-D]|[ivx]{2,}|i")
# A formula is looked for inside this many asides.
_DEEPEST = 3
_GLUED = regex(r"[A-Za-z0-9\]\\_]")

_ROWS = regex(r"\\begin\{(?:\w*matrix|cases|align\w*|array|gather\w*|split)\*?\}")
_LOST_ROW_END = regex(r"(?<!\\)\\(?=[ \t]*$| |\d|\[\d+(?:\.\d+)?(?:pt|mm|ex|em)\])", re.M)
_LOST_BACKSLASH = regex(
    r"""(?:(?<=\\left)|(?<=\\[bB]ig)|(?<=\\[bB]ig[gl]))(?=\{)
      | (?:(?<=\\right)|(?<=\\[bB]ig)|(?<=\\[bB]ig[gr]))(?=\})
      | (?<!\\)(?=[%\#])
      | (?<![\\\d)n])(?=!\\(?:left|[bB]ig))
      | (?<!\\)(?=;(?:=|\\(?:[lL]ong)?(?:[rR]ight|[lL]eft)|\\(?:approx|implies|iff|to|le|ge|sim)\b)
        [\\\w]{0,20};)""",
    re.X,
)
_CLOSING_SPACE = regex(r"(\\;(?:=|\\[a-zA-Z]+));")
_DIFFERENTIAL = regex(r"(?<!\\)(?=, ?(?:d|\\mathrm\{d\} ?)(?:[a-zA-Z]\b|\\[a-z]))")
_SET = regex(r"(\\(?:in|notin|cup|cap|subset|subseteq|setminus)|=)( ?)\{([^{}]*+)\}")
_SUBSCRIPT = regex(r"(?<![\^_{\s*])(?<!\\operatorname)(?<!\\tag)(?<!space)\*(?=\{)|(?<=\})\*(?=[\w\\])")
_SECOND_SUBSCRIPT = regex(r"(?<=[\w)|])\*(?=\\[a-zA-Z])")


def repaired(text: str) -> str:
    # First what is surely TeX; then, knowing its letters, what could also be an aside in parentheses.
    repair = _Repair()
    result = map_prose(text, repair.evident)
    return map_prose(result, repair.likely) if result != text else text


class _Repair:
    def __init__(self) -> None:
        self._letters: set[str] = set()

    def evident(self, prose: str) -> str:
        return _outside_math(_BLOCK.sub(self._evident_block, prose), self._evident_span)

    def likely(self, prose: str) -> str:
        return _outside_math(_BLOCK.sub(self._likely_block, prose), self._likely_span)

    def _evident_block(self, block: re.Match[str]) -> str:
        body = block["body"]
        if block["opener"] == "$$":
            return self._block(block) if _UNDERLINE.search(body) else block[0]
        is_tex = _EVIDENT.search(body) or (_SIGN.search(body) and not _has_prose(body))
        return self._block(block) if is_tex and '"' not in _TEX_WORDS.sub("", body) else block[0]

    def _likely_block(self, block: re.Match[str]) -> str:
        is_list = block["body"].count(",\n") or _has_prose(block["body"])
        return block[0] if block["opener"] == "$$" or is_list else self._block(block)

    def _block(self, block: re.Match[str]) -> str:
        quotes = block["indent"].count(">")
        lines = [re.sub(rf"^(?:\s*>){{0,{quotes}}}", "", line).strip() for line in block["body"].split("\n")]
        tex = _mended("\n".join(_without_headings([block["heading"] or "", *lines])))
        self._learn(tex)
        # On one line, no part of it can be read as a heading or a list again.
        return block["lead"] + "\\[ " + tex.replace("\n", " ") + " \\]"

    def _evident_span(self, span: str) -> str | None:
        inside = span[1:-1]
        if not _EVIDENT.search(inside) or _has_prose(inside):
            return None
        tex = _mended(inside)
        # A path or a pattern has backslashes too.
        if read_formula(tex, False) is None:
            return None
        self._learn(tex)
        return tex

    def _likely_span(self, span: str) -> str | None:
        inside = span[1:-1]
        # Prose does not pad its parentheses, while "[ x ]" may be a tick box.
        is_padded = span.startswith("( ") and span.endswith(" )")
        if _has_prose(inside) or "\\" in inside or _ITEM_LETTER.fullmatch(inside):
            return None
        if inside != inside.strip() and not is_padded:
            return None
        letters = set(_LETTER.findall(inside))
        is_known = letters and (is_padded or letters <= self._letters) and not _WORD_OR_UNIT.search(inside)
        has_script = re.search(r"[\w)]\^\w|(?<![a-zA-Z]{2})_\w", inside)
        return _mended(inside) if is_known or has_script else None

    def _learn(self, tex: str) -> None:
        self._letters.update(_LETTER.findall(re.sub(r"\\text\{[^{}]*\}|\\[a-zA-Z]+", "", tex)))


def _has_prose(text: str) -> bool:
    return bool(_PROSE.search(_TEX_WORDS.sub(" ", text)))


def _without_headings(lines: list[str]) -> Iterator[str]:
    """A heading is a whole paragraph, and its sign followed it. With no blank line left, it is one line."""
    for found in _PARAGRAPH.finditer("\n".join(lines)):
        words = [line[0] if set(line) in ({"="}, {"-"}) else line for line in found["lines"].split("\n")]
        words = list(filter(None, words))
        if found["marks"]:
            words.insert(len(words) if found["blank"] else 1, "=" if found["marks"] == "#" else "-")
        yield from words


def _mended(tex: str) -> str:
    if _ROWS.search(tex) and "\\\\" not in tex:
        tex = _LOST_ROW_END.sub(r"\\\\", tex)
    tex = _CLOSING_SPACE.sub(r"\1\\;", _LOST_BACKSLASH.sub(r"\\", tex))
    if re.search(r"\\[io]*int", tex):
        tex = _DIFFERENTIAL.sub(r"\\", tex)
    tex = _SET.sub(
        lambda found: rf"{found[1]}{found[2]}\{{{found[3]}\}}" if "," in found[3] else found[0], tex
    )
    tex, count = _SUBSCRIPT.subn("_", tex)
    # They were lost in pairs.
    return _SECOND_SUBSCRIPT.sub("_", tex, count=1) if count % 2 else tex


def _outside_math(prose: str, as_tex: Callable[[str], str | None]) -> str:
    pieces = []
    at = 0
    for opener in _INTACT.finditer(prose):
        if opener.start() >= at and (formula := formula_at(prose, opener.start())):
            pieces += [_with_spans(prose[at : opener.start()], as_tex), prose[opener.start() : formula.end]]
            at = formula.end
    return "".join(pieces) + _with_spans(prose[at:], as_tex)


def _with_spans(text: str, as_tex: Callable[[str], str | None]) -> str:
    """The outermost brackets that hold math become its delimiters."""
    pieces = []
    at = 0
    for start, end in sorted(_pairs(text)):
        if start < at or (start and _GLUED.match(text, start - 1)) or end - start > limits.FORMULA_CHARACTERS:
            continue
        if tex := as_tex(text[start:end]):
            formula = f"\\({tex.strip()}\\)" if text[start] == "(" else f"\\[ {tex.strip()} \\]"
            pieces += [text[at:start], formula]
            at = end
    return "".join(pieces) + text[at:]


def _pairs(text: str) -> Iterator[tuple[int, int]]:
    """Round brackets, and square ones with spaces inside, that close on the line on which they open."""
    opened: dict[str, list[int]] = {"(": [], "[": []}
    for mark in _BRACKET.finditer(text):
        sign = mark[0].strip(" ")
        if sign == "\n":
            opened = {"(": [], "[": []}
        elif sign in opened:
            opened[sign].append(mark.start())
        elif starts := opened["(" if sign == ")" else "["]:
            start = starts.pop()
            if len(starts) < _DEEPEST:
                yield start, mark.end()
