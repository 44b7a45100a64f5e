"""The text of an HTML answer as Markdown. Math is plain text there, and is left alone."""

import re

from chatbinder.patterns import regex

_MATH = r"""
      \$\$ [^$]++ \$\$
    | \$(?!\s) [^$\n]++ (?<!\s)\$(?!\d)     # "$5 or $10" is no formula
    | \\\( (?:(?!\\[()]).)* \\\)
    | \\\[ (?:(?!\\[\[\]]).)* \\\]
"""
# What Markdown would take for syntax.
_SYNTAX = regex(
    rf"""
      (?P<kept> {_MATH} | https?://[^\s<>`*]++ )
    | (?P<number> ^\d{{1,9}} (?=[.)](?:\s|$)) )        # an item's number
    | (?P<bracket> \[ (?=\^|[^\[\]\n]*\][(:]) )         # a note, link or definition
    | \\ (?=[!-/:-@\[-`{{-~]|$)                         # an escape or a line break
    | `
    | (?<![ ])\* | \*(?![ ])                            # emphasis, but not "2 * 3"
    | (?<![^\W_])_ | _(?![^\W_])                        # nor snake_case
    | ~(?=~)
    | <(?=[\w/!?]) | &(?=\#?\w+;)                       # a tag or an entity
    | ^(?: \#(?=\#*(?:\s|$)) | > | [-+*](?=\s|$) )      # a heading, quote or bullet
    | ^[-=](?=[-=]*$)                                   # a rule or an underlined heading
    """,
    re.M | re.S | re.X,
)
FORMULA = regex(_MATH, re.S | re.X)


def escaped_around_math(text: str) -> str:
    return _SYNTAX.sub(_escape, text)


def _escape(found: re.Match[str]) -> str:
    if found["kept"]:
        return found[0]
    if found["number"]:
        return found[0] + "\\"
    # A backslash before a bracket would open a formula.
    return "&#91;" if found["bracket"] else "\\" + found[0]
