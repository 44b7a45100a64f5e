"""Colours for code whose language is named."""

import re
import time
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from chatbinder.patterns import regex

if TYPE_CHECKING:
    from pygments.lexer import Lexer


class Token(NamedTuple):
    text: str
    # A key of `PALETTE`, or empty for ordinary text. Comments are also set in italics.
    role: str = ""


# Each has a contrast of at least 4.5 to 1 on the pale ground of code.
PALETTE = {
    "keyword": "A3253B",
    "string": "17663A",
    "constant": "0B57A4",
    "name": "6B3FB5",
    "comment": "626B76",
}
# Pygments' kinds of token. One that is not listed takes the role of the kind above it.
_KINDS = {
    "keyword": "Keyword Operator.Word Comment.Preproc Generic.Deleted",
    "string": "Literal.String Comment.PreprocFile Generic.Inserted",
    "constant": "Keyword.Constant Keyword.Type Literal.Number Generic.Heading "
    "Name.Attribute Name.Builtin Name.Constant Name.Variable",
    "name": "Name.Class Name.Decorator Name.Exception Name.Function Name.Tag Generic.Subheading",
    "comment": "Comment Generic.Prompt",
}
_ROLES = {kind: role for role, kinds in _KINDS.items() for kind in kinds.split()}
_ALIASES = {
    "yml": "yaml",
    "jsonc": "json",
    "cmd": "batch",
    "react": "jsx",
    "svg": "xml",
    "env": "bash",
    "vba": "vbnet",
    "vb": "vbnet",
}
# Some lexers' patterns are quadratic or worse in the length of a line, or of a run of blanks or letters, and
# a pattern cannot be interrupted. Such code is data or minified, and gains little from colour.
_LONGEST_CODE = 100_000
_ODD = regex(r"^.{1001}|(?<!\s)\s{201}|(?<!\w)\w{201}", re.MULTILINE)
# A hundred times what ordinary code takes.
_SECONDS_PER_CHARACTER = 1 / 5000
_GRACE_SECONDS = 1.0


def highlight(code: str, language: str) -> list[list[Token]]:
    """One list of tokens per line, which together spell the line. An empty line has none."""
    is_wanted = language and len(code) <= _LONGEST_CODE and not lacks_lexer(language)
    lexer = _lexer(language.lower()) if is_wanted else None
    lines = _coloured(code, lexer) if lexer and not _ODD.search(code) else None
    return lines or [[Token(line)] if line else [] for line in code.split("\n")]


def lacks_lexer(language: str) -> bool:
    """Whether Pygments knows the language, but the page has yet to fetch its module."""
    try:
        _lexer(language.lower())
    except ImportError:
        return True
    return False


@cache
def known_languages() -> frozenset[str]:
    from pygments.lexers import get_all_lexers

    return frozenset(name for _, aliases, _, _ in get_all_lexers(plugins=False) for name in aliases)


@lru_cache(maxsize=256)
def _lexer(name: str) -> "Lexer | None":
    from pygments.lexers import get_lexer_by_name

    name = _ALIASES.get(name, name)
    # Asking for an unknown name would search every installed package for plugins.
    if name == "text" or name not in known_languages():
        return None
    return get_lexer_by_name(name, startinline=True)


@cache
def _role(kind: tuple[str, ...]) -> str:
    return _ROLES.get(".".join(kind)) or (_role(kind[:-1]) if kind else "")


def _coloured(code: str, lexer: "Lexer") -> list[list[Token]] | None:
    """None if the lexer fails, changes the text or takes far too long."""
    source = code + "\n"
    deadline = time.process_time() + _GRACE_SECONDS
    # Where each stretch of one role starts. Spaces join the stretch before them, which halves the tokens.
    starts = [(0, "")]
    current = ""
    at = 0
    try:
        for count, (_, kind, text) in enumerate(lexer.get_tokens_unprocessed(source)):
            if not text.isspace() and (role := _role(kind)) != current:
                starts.append((at, current := role))
            at += len(text)
            if not count % 64 and time.process_time() > deadline + at * _SECONDS_PER_CHARACTER:
                return None
    except Exception:  # Any of some 600 lexers may fail on odd code, which must then stay plain.
        return None
    if at != len(source):
        return None
    lines: list[list[Token]] = [[]]
    for (start, role), (end, _) in zip(starts, [*starts[1:], (at, "")], strict=True):
        first, *rest = code[start:end].split("\n")
        if first:
            lines[-1].append(Token(first, role))
        for piece in rest:
            lines.append([Token(piece, role)] if piece else [])
    return lines
