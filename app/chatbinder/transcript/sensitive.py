"""Finding personal details and secrets in text.

Patterns allow for the two ways in which chat text disguises a value: Markdown's backslashes and an
address's percent signs. Every repeat is bounded or anchored, so scanning is linear.
"""

import ipaddress
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote


class Finding(NamedTuple):
    start: int
    end: int
    kind: str
    # The same for every spelling of one value.
    identity: str


# Not \w: Chinese and Japanese put a number straight after a word.
_BEFORE = r"(?:(?<![A-Za-z0-9])|(?<=%[0-9A-F]{2}))"
_AFTER = r"(?![A-Za-z0-9])"
# Digits within a longer number, date, version or UUID are not a value of their own.
_NUMBER_BEFORE = _BEFORE + r"(?<![0-9][.-])(?<![0-9a-f]{4}-)"
_NUMBER_AFTER = _AFTER + r"(?![.-][0-9])"
_GAP = r"(?:[ .\u00a0\u202f\u2010-\u2013/-]|%20)"
_LETTER = r"A-Za-z0-9\u00c0-\u052f"

_EMAIL = re.compile(
    rf"[{_LETTER}](?<![{_LETTER}].)(?>[{_LETTER}._+'-]|\\[_.+-]|%2B){{0,64}}+(?:\\?@|%40)"
    rf"(?:[{_LETTER}-]{{1,63}}+\\?\.){{1,8}}[A-Za-z\u0400-\u052f]{{2,24}}"
)
_PHONE = re.compile(
    _NUMBER_BEFORE
    + rf"(?:(?:\+|%2B|00)[1-9](?:\)?{_GAP}?\(?[0-9]){{7,14}}"  # international
    + rf"|(?:1{_GAP}?)?(?:\([2-9][0-9]{{2}}\)|[2-9][0-9]{{2}})"  # North America
    + rf"{_GAP}?[0-9]{{3}}{_GAP}?[0-9]{{4}}"
    + rf"|\(?0(?: \(?|\()?[1-9](?:\)?(?:{_GAP}| / )?[0-9]){{7,10}}"  # with a trunk zero
    + r"|[5-9][0-9]{2} (?:[0-9]{3} [0-9]{3}|[0-9]{2,3} [0-9]{2} [0-9]{2})|[6-9][0-9]{4}[ -][0-9]{5}"
    + r"|1[3-9][0-9][ -]?[0-9]{4}[ -]?[0-9]{4}"  # Chinese mobiles
    + r"|[2-9][0-9]{2}-[0-9]{2}(?!00)[0-9]{2})"  # local; "500-1000" is a range
    + _NUMBER_AFTER
)
_DATE = re.compile(r"[0-9]{2}([./-])[0-9]{2}\1[0-9]{2,4}\b(?![./-])")
_CARD_START = re.compile(_NUMBER_BEFORE + r"(?=([2-6](?:[ \u00a0-]?[0-9]){12,18})(?![0-9]))")
_IBAN = re.compile(_BEFORE + r"(?=([A-Za-z]{2}[0-9]{2}(?:[ \u00a0-]?[A-Za-z0-9]){11,30}))")
_IPV4 = re.compile(r"(?<![0-9])(?<![0-9]\.)(?:[0-9]{1,3}\.){3}[0-9]{1,3}(?![0-9])(?!\.[0-9])")
_IPV6 = re.compile(r"(?<![A-Za-z0-9:])[0-9A-Fa-f]{3,4}(?::[0-9A-Fa-f]{0,4}){2,7}(?![A-Za-z0-9])")
_KEY = re.compile(
    _BEFORE
    + r"(?:(?:sk|pk|rk|gsk|xai|pplx|hf|r8|npm|pypi|glpat|gh[pousr]|github\\?_pat|xox[abeprs]|whsec|shpat)"
    + r"\\?[_-](?=[A-Za-z_\\-]{0,64}[0-9]|[a-z_\\-]{0,64}[A-Z]|[a-z]{20})(?>[A-Za-z0-9_-]|\\_){16,}+"
    + r"|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza(?>[A-Za-z0-9_-]|\\_){30,}+|(?a:SG\.[\w-]{16,64}\.[\w-]{16,64})"
    + r"|(?a:eyJ[\w-]{8,512}+\.[\w-]{8,}+\.[\w-]{8,}+))"
    + r"|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^-]*+(?:-----END [A-Z ]{0,20}PRIVATE KEY-----)?"
)
_NAMED_KEY = re.compile(
    r"(?i:api\\?[_ -]?key|secret(?:\\?_access)?(?:\\?_key)?|token|password|bearer)[\"']?[ :=]{1,4}[\"']?"
    r"((?=[A-Za-z_+/-]{0,64}[0-9])[A-Za-z0-9_+/-]{20,}+=*)"
)
_THREE_DIGITS = re.compile(r"[0-9][0-9 .]{2}")


def _letters_and_digits(value: str) -> str:
    return "".join(filter(str.isalnum, unquote(value))).casefold()


def _is_card(value: str) -> bool:
    digits = [int(digit) for digit in reversed(value)]
    total = sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])
    return len(digits) >= 13 and total % 10 == 0


def _is_iban(value: str) -> bool:
    turned = value[4:] + value[:4]
    return len(value) >= 15 and int("".join(str(int(char, 36)) for char in turned)) % 97 == 1


def _checksummed(
    text: str, pattern: re.Pattern[str], kind: str, passes: Callable[[str], bool]
) -> Iterator[Finding]:
    """The longest run of whole groups that passes: a date or a word may follow in the same style."""
    for match in pattern.finditer(text):
        for group in reversed(list(re.finditer(r"\w+", match[1]))):
            value = _letters_and_digits(match[1][: group.end()])
            if passes(value):
                yield Finding(match.start(), match.start() + group.end(), kind, value)
                break


def _numbers(text: str) -> Iterator[Finding]:
    yield from _checksummed(text, _IBAN, "IBAN", _is_iban)
    yield from _checksummed(text, _CARD_START, "CARD", _is_card)
    for match in (*_IPV4.finditer(text), *_IPV6.finditer(text)):
        value = match[0] if match[0].endswith("::") else match[0].rstrip(":")
        try:
            yield Finding(match.start(), match.start() + len(value), "IP", str(ipaddress.ip_address(value)))
        except ValueError:
            continue
    for match in _PHONE.finditer(text):
        if not _DATE.match(match[0]):
            # The last nine digits are the same with and without a country code.
            yield Finding(*match.span(), "PHONE", _letters_and_digits(match[0])[-9:])


def built_in_findings(text: str) -> Iterator[Finding]:
    """Where findings cover the same text, the earlier one names its kind."""
    for match in _KEY.finditer(text):
        yield Finding(*match.span(), "KEY", match[0].replace("\\", ""))
    for match in _NAMED_KEY.finditer(text):
        yield Finding(*match.span(1), "KEY", match[1])
    if "@" in text or "%40" in text:
        for match in _EMAIL.finditer(text):
            yield Finding(*match.span(), "EMAIL", unquote(match[0]).replace("\\", "").casefold())
    if _THREE_DIGITS.search(text) or "::" in text:
        yield from _numbers(text)


class WordList:
    """The person's own words, in any letter case, and however a file name or an address joins them."""

    def __init__(self, words: Iterable[str]) -> None:
        self._patterns = {word.casefold(): _word_pattern(word) for word in map(str.strip, words) if word}

    def findings(self, text: str) -> Iterator[Finding]:
        for identity, pattern in self._patterns.items():
            for match in pattern.finditer(text):
                yield Finding(*match.span(), "WORD", identity)


def _word_pattern(word: str) -> re.Pattern[str]:
    def spellings(char: str) -> str:
        forms = {char, unicodedata.normalize("NFD", char)}
        if not (char.isascii() and char.isalnum()):
            forms |= {quote(char.lower(), safe=""), quote(char.upper(), safe=""), "\\" + char}
        return "(?:" + "|".join(map(re.escape, sorted(forms))) + ")"

    pieces = ["".join(map(spellings, piece)) for piece in unicodedata.normalize("NFC", word).split()]
    body = r"(?:[\s_+.*\\-]|%20){0,8}".join(pieces)
    # "Ann" must spare "planning", but a longer name also goes from inside a user name or before a suffix.
    if len(word) < 5 and word[0] < "\u0530":
        body = rf"(?:(?<![{_LETTER}])|(?<=%20)){body}(?![A-Za-z\u00c0-\u052f])"
    return re.compile(body, re.IGNORECASE)
