"""Finding personal details and secrets in undisguised text.

A leak is worse than a needless placeholder, so a lookalike is spared only where it can hardly be the real
thing. Every repeat is bounded or anchored, so scanning is linear.
"""

import ipaddress
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple


class Finding(NamedTuple):
    start: int
    end: int
    kind: str
    # The same for every spelling of one value.
    identity: str


# Not \w: Chinese and Japanese put a number straight after a word.
_BEFORE = r"(?<![A-Za-z0-9])"
_AFTER = r"(?![A-Za-z0-9])"
# Digits within a longer number, date, version or UUID are not a value of their own.
_NUMBER_BEFORE = _BEFORE + r"(?<![0-9][.-])(?<![0-9a-f]{4}-)"
_EXTENSION = r"(?:x|ext\.?)[0-9]{1,5}"
_GAP = r"(?: [/-] |[ ./-])"
_NEXT_DIGIT = rf"(?:\)?{_GAP}?\(?[0-9])"
_LETTER = r"A-Za-z0-9\u00c0-\u052f"

_EMAIL = re.compile(
    rf"[{_LETTER}](?<![{_LETTER}].)[{_LETTER}._+'-]{{0,128}}+\*{{0,2}}@(?![1-4]x\.(?:png|jpe?g|webp|gif)\b)"
    rf"(?:[{_LETTER}-]{{1,63}}+\.){{1,8}}(?:xn--[a-z0-9]{{2,24}}|[A-Za-z\u0400-\u052f]{{2,24}})"
)
_PHONE = re.compile(
    _NUMBER_BEFORE
    + r"(?<![$€£¥₹₺])(?<!\b0,)"
    + rf"(?P<number>(?:\+ ?|00)(?![0-9]\.[0-9]{{7,9}}\b)[1-9]{_NEXT_DIGIT}{{7,14}}"  # international
    + rf"|(?:1{_GAP}?)?(?:\([2-9][0-9]{{2}}\)|[2-9][0-9]{{2}})"  # North America
    + rf"{_GAP}?[0-9]{{3}}{_GAP}?[0-9]{{4}}"
    + rf"|\(?0(?: \(?|\()?[1-9](?:\)?{_GAP}?[0-9]){{7,10}}"  # with a trunk zero
    + rf"|(?:8 ?)?\([0-9]{{2,4}}\) ?[0-9]{{3,5}}(?:{_GAP}[0-9]{{2}}){{1,2}}[0-9]{{0,2}}"  # an area code
    + r"|[5-9][0-9]{2} (?:[0-9]{3} [0-9]{3}|[0-9]{2,3} [0-9]{2} [0-9]{2})|[6-9][0-9]{4}[ -][0-9]{5}"
    + r"|1[3-9][0-9][ -]?[0-9]{4}[ -]?[0-9]{4}"  # Chinese mobiles
    + r"|[2-9][0-9]{2}-[0-9]{2}(?!00)[0-9]{2})"  # local; "500-1000" is a range
    + rf"(?:{_EXTENSION})?{_AFTER}(?![.-][0-9])"
)
_DATE = re.compile(r"[0-9]{2}([./-])[0-9]{2}\1[0-9]{2,4}\b(?![./-])")
_AMOUNT_OR_RANGE = re.compile(r"[1-9][0-9]*(?:-[0-9]+|(?: [0-9]{3})*)")
_UNIT = re.compile(r" ?(?:[€£₺%]|(?:[mk]g|ml|[kcn]m|ms|px|[kKMG]i?B|[kM]?Hz|kcal|rpm|bytes|tokens|words)\b)")
_BITS_OR_ROUND = re.compile(r"[01 ]+|[1-9][0-9]{0,2} ?000 ?000 ?0{0,3}|9+")
_CARD_START = re.compile(
    _NUMBER_BEFORE
    + r"(?=((?:2[2-7]|[3-6][0-9])[0-9]{2}(?:(?:(?: - |  |[ -])?[0-9]){9,15}|(?:\.[0-9]{4}){3}))(?![0-9]))"
)
_IBAN = re.compile(rf"(?:{_BEFORE}|(?<=IBAN))(?=([A-Za-z]{{2}}[0-9]{{2}}(?:[ -]?[A-Za-z0-9]){{11,30}}))")
_IPV4 = re.compile(r"(?<![0-9])(?<![0-9]\.)(?:[0-9]{1,3}\.){3}[0-9]{1,3}(?![0-9])(?!\.[0-9])")
_IPV6 = re.compile(_BEFORE + r"[23Ff][0-9A-Fa-f]{3}(?::[0-9A-Fa-f]{0,4}){2,7}" + _AFTER)
# These are the same on every machine.
_NOBODYS_ADDRESS = re.compile(r"127\.0\.0\.1$|0\.0\.0\.0|255\.")
_VERSION_LEAD = re.compile(r"(?:\bv|\b(?:version|section|clause)[ :=\"]{1,3}|§ ?|chrome/)\Z", re.IGNORECASE)
_KEY = re.compile(
    _BEFORE
    + r"(?:(?:sk|pk|rk|gsk|xai|pplx|hf|r8|npm|pypi|glpat|gh[pousr]|github_pat|xox[abeprs]|whsec|shpat|GOCSPX)"
    + r"[_-](?P<tail>[\w-]{16,}+)"
    + r"|(?:AKIA|ASIA)[A-Z0-9]{16}|(?:AIza|ya29\.|[0-9]{8,10}:AA)[\w-]{30,}+|SG\.[\w-]{16,64}\.[\w-]{16,64}"
    + r"|eyJ[\w-]{8,512}+\.[\w-]{8,}+\.[\w-]{8,}+)"
    + r"|-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?>[^-]++|-(?!----))*+"
    + r"(?:-----END [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)?",
    re.ASCII,
)
# Such as "pk_customer_orders_2024".
_NAME_IN_CODE = re.compile(r"(?>[A-Z]?[a-z]{2,16}+(?![a-z])|[0-9]{1,4}+(?![0-9A-Za-z])|[_-])++")
_NAMED_KEYS = (
    re.compile(
        r"(?i:(?:api|access|account|secret|private)[_ -]?key|[?&]key|secret|token|password|bearer)"
        r"[\"'*]{0,2}(?: is)?[ :=*]{1,6}[\"'`]?"
        r"((?=[A-Za-z_+/-]{0,64}[0-9])[\w+/-]{20,}+(?>\.[\w+/-]{16,}+)*+=*+)(?!\()",
        re.ASCII,
    ),
    re.compile(r"://[\w.-]{0,64}+:([^\s/@]{1,128}+)@"),
    re.compile(r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/([\w/-]{20,}+)", re.ASCII),
)
_THREE_DIGITS = re.compile(r"[0-9][0-9 .]{2}")


def _letters_and_digits(value: str) -> str:
    return "".join(filter(str.isalnum, value)).casefold()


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


def _addresses(text: str) -> Iterator[Finding]:
    for match in _IPV4.finditer(text):
        parts = [int(part) for part in match[0].split(".")]
        is_version = _VERSION_LEAD.search(text, max(0, match.start() - 12), match.start())
        if max(parts) < 256 and not (is_version or _NOBODYS_ADDRESS.match(match[0])):
            yield Finding(*match.span(), "IP", str(parts))
    for match in _IPV6.finditer(text):
        value = match[0] if match[0].endswith("::") else match[0].rstrip(":")
        try:
            yield Finding(match.start(), match.start() + len(value), "IP", str(ipaddress.ip_address(value)))
        except ValueError:
            continue


def _is_quantity(number: str) -> bool:
    """Bits, a round sum, or what programmers count in: powers of two, and one less."""
    if _BITS_OR_ROUND.fullmatch(number):
        return True
    return all(
        part.isdigit() and 1 in (int(part).bit_count(), (int(part) + 1).bit_count())
        for part in number.split("-")
    )


def _phones(text: str) -> Iterator[Finding]:
    for match in _PHONE.finditer(text):
        number = match["number"]
        is_measure = _AMOUNT_OR_RANGE.fullmatch(number) and _UNIT.match(text, match.end())
        if not (is_measure or _DATE.match(number) or _is_quantity(number)):
            # The last nine digits are the same with and without a country code.
            yield Finding(*match.span(), "PHONE", _letters_and_digits(number)[-9:])


def built_in_findings(text: str) -> Iterator[Finding]:
    """Where findings cover the same text, the earlier one names its kind."""
    for match in _KEY.finditer(text):
        if not _NAME_IN_CODE.fullmatch(match["tail"] or ""):
            yield Finding(*match.span(), "KEY", match[0])
    for pattern in _NAMED_KEYS:
        for match in pattern.finditer(text):
            yield Finding(*match.span(1), "KEY", match[1])
    if "@" in text:
        for match in _EMAIL.finditer(text):
            yield Finding(*match.span(), "EMAIL", match[0].replace("*", "").casefold())
    if _THREE_DIGITS.search(text) or "::" in text:
        yield from _checksummed(text, _IBAN, "IBAN", _is_iban)
        yield from _checksummed(text, _CARD_START, "CARD", _is_card)
        yield from _addresses(text)
        yield from _phones(text)
