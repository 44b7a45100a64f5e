"""Keys that are known by their own shape: a vendor's prefix, or a private key's block."""

import re
from collections.abc import Iterator

from chatbinder.patterns import regex
from chatbinder.transcript.finders.finding import Finding
from chatbinder.transcript.finders.lookalikes import looks_random

_PREFIXED = regex(
    r"""(?<![A-Za-z0-9](?<!/bot)) (?=[\w./:-]{19}) (?:
      (?: sk | pk | rk | gsk | xai | pplx | hf | r8 | npm | pypi | glpat | glrt | gh[pousr] | github_pat
        | xox[abcdeprs] | whsec | shp(?:at|ss|ca) | GOCSPX | do[opr]_v1 | dckr_pat | lin_api | ntn | sbp
        | sb_secret | nvapi | tvly | pcsk | lsv2 | sq0(?:atp|csp) | xkeysib | PMAK | glsa | sntry[su]
        | xapp | AGE-SECRET-KEY ) [_-] (?P<tail> [\w-]{16,}+ )
    | (?:AKIA|ASIA) [A-Z0-9]{16}
    | (?: AIza | ya29\. | 1//0 | hv[sb]\. | ATATT | dapi(?=[0-9a-f]{32}) | [0-9]{8,10}:AA ) [\w-]{24,}+
    | SG\. [\w-]{16,64} \. [\w-]{16,64}
    | [MN][\w-]{23,25} \. [\w-]{6} \. [\w-]{27,}+        # a Discord bot
    | eyJ [\w-]{8,512}+ \. [\w-]{8,}+ \. [\w-]{8,}+      # a JSON web token
    )""",
    re.ASCII | re.VERBOSE,
)
# Such as "pk_customer_orders_2024", and "sk-xxxxxxxx" in a manual.
_NAME_IN_CODE = regex(
    r"(?>[xX]++|[A-Z]?[a-z]{2,16}+(?![a-z])|[A-Z]{2,12}+(?![^_-])|[0-9]{1,4}+(?![0-9A-Za-z])|[_-])++"
)

_TITLE = r"[ ] [A-Z0-9 ]{0,20} PRIVATE [ ] KEY (?:[ ]BLOCK)? (?:[ ]?-{1,5} | —)?"
_BEGIN = regex(
    rf"""(?: -{{1,5}}[ ]? | — )? BEGIN {_TITLE}
    | Private-Lines:[ ][0-9]{{1,3}}   # PuTTY""",
    re.VERBOSE,
)
# A block is pasted as it is, on one line, quoted, commented, elided, or as joined strings in code.
_ROW_GAP = r"""(?> \\{1,2}[nr] | <br[ ]?/?> | //[ ] | \+(?![\w+/]) | \b[0-9]{1,4}[\t→]
                 | [\s"'`,>#*.…\\] ){0,120}+"""
_HEADER = regex(
    rf"{_ROW_GAP} (?: (?:Proc-Type|DEK-Info):[ ]\S+ | (?:Version|Comment):[ ][^\n]{{1,80}}(?=\n) )",
    re.VERBOSE,
)
_ROW = regex(rf"{_ROW_GAP} -? (?P<row> =?[A-Za-z0-9+/]++ =* )", re.VERBOSE)
_END = regex(
    rf"{_ROW_GAP} [-—]{{1,6}}[ ]? END {_TITLE}",
    re.VERBOSE,
)
# How the encodings of PKCS, SEC 1, OpenSSH and OpenPGP begin.
_FIRST_ROW = regex(r"MI[IG][A-Za-z0-9]|M[CH][4c]|b3Bl|lQ[A-Z]")
_WORD_OR_NUMBER = regex(r"(?>[A-Z]?[a-z]++|[A-Z]++|[0-9]++|/)|(?>[A-Z]?[a-z]{3,}+|/)++|.{1,3}")
_ROW_END = regex(r"[\r\n\"'\\…]|\.\.|\Z")


def keys(text: str) -> Iterator[Finding]:
    for match in _PREFIXED.finditer(text):
        if not _NAME_IN_CODE.fullmatch(match["tail"] or ""):
            yield Finding(*match.span(), "KEY", match[0])
    if "PRIVATE KEY" in text or "Private-Lines" in text:
        at = 0
        while begin := _BEGIN.search(text, at):
            at, rows = _block(text, begin.end())
            if rows:
                yield Finding(begin.start(), at, "KEY", "".join(rows))


def _block(text: str, at: int) -> tuple[int, list[str]]:
    """Where the block after a BEGIN line ends, and its rows. A mere mention has none."""
    rows: list[str] = []
    while header := _HEADER.match(text, at):
        at = header.end()
    while not (end := _END.match(text, at)) and (row := _ROW.match(text, at)) and _is_row(row, rows):
        rows.append(row["row"])
        at = row.end()
    return (end.end() if end else at), rows


def _is_row(match: re.Match[str], earlier: list[str]) -> bool:
    row, text = match["row"], match.string
    is_word = _WORD_OR_NUMBER.fullmatch(row)
    if _FIRST_ROW.match(row) or (len(row) >= 16 and looks_random(row)) or (len(row) >= 40 and row[0] != "/"):
        return True
    if _END.match(text, match.end()):
        return bool(earlier) or not is_word
    # The last row is short, or was cut.
    return bool(
        earlier and not is_word and (_ROW_END.match(text, match.end()) or looks_random(row) or "=" in row)
    )
