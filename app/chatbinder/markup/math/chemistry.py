"""The everyday part of mhchem's \\ce{…}: formulas, charges, isotopes and reactions."""

import re

from chatbinder.patterns import regex

_ARROWS = {"->": "rightarrow", "<-": "leftarrow", "<->": "leftrightarrow", "<=>": "rightleftharpoons"}
_ALONE = {"^": r"\uparrow ", "v": r"\downarrow "}
_PIECE = regex(
    r"""(?P<arrow><->|<=>|->|<-)(?:\[(?P<above>[^][]*)\])?(?:\[(?P<below>[^][]*)\])?
      | (?<!\S)(?P<alone>[\^v])(?!\S)
      | \\[a-zA-Z]+ | [_^]\{[^{}]*\}
      | (?<=[A-Za-z)\]])(?P<count>\d+)
      | \^(?P<raised>\d*[-+]|\d+) | (?<=[\w)\]])(?P<charge>[-+](?![\w\[>]|\((?!aq|[slg]\))))
      | (?P<bond>[-=\#*$])""",
    re.VERBOSE,
)
_BONDS = {"-": "{−}", "=": "{=}", "#": r"{\equiv}", "*": r"\cdot ", "$": ""}


def chemistry_as_latex(source: str) -> str:
    return rf"\mathrm{{{_PIECE.sub(_translated, source)}}}"


def _translated(piece: re.Match[str]) -> str:
    if piece["arrow"]:
        above, below = (_PIECE.sub(_translated, piece[side] or "") for side in ("above", "below"))
        name = _ARROWS[piece["arrow"]]
        return rf"\x{name}[{below}]{{{above}}}" if above or below else rf"\{name} "
    if piece["count"]:
        return f"_{{{piece['count']}}}"
    if raised := piece["raised"] or piece["charge"]:
        return f"^{{{raised}}}"
    return _ALONE[piece["alone"]] if piece["alone"] else _BONDS.get(piece[0], piece[0])
