"""Card numbers and IBANs, known by their checksums."""

import re
from collections.abc import Callable, Iterator

from chatbinder.patterns import regex
from chatbinder.transcript.finders.finding import BEFORE, NUMBER_BEFORE, Finding, letters_and_digits
from chatbinder.transcript.finders.lookalikes import is_series

_CARD = regex(
    rf"""(?=[2-6]) {NUMBER_BEFORE}
    (?=( (?:2[2-7]|[3-6][0-9]) [0-9]{{2}}
         (?: (?:(?:[ ]-[ ]|[ ][ ]|[ -])?[0-9]){{9,15}} | (?:\.[0-9]{{4}}){{3}} )
    )(?![0-9]))""",
    re.VERBOSE,
)
_IBAN = regex(rf"(?:{BEFORE}|(?<=IBAN))(?=([A-Za-z]{{2}}[0-9]{{2}}(?:[ -]?[A-Za-z0-9]){{11,30}}))")


def cards(text: str) -> Iterator[Finding]:
    return _checksummed(text, _CARD, "CARD", _is_card)


def ibans(text: str) -> Iterator[Finding]:
    return _checksummed(text, _IBAN, "IBAN", _is_iban)


def _is_card(written: str) -> bool:
    digits = [int(digit) for digit in reversed(letters_and_digits(written))]
    total = sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])
    return len(digits) >= 13 and total % 10 == 0 and not is_series(written)


def _is_iban(written: str) -> bool:
    value = letters_and_digits(written)
    turned = value[4:] + value[:4]
    return len(value) >= 15 and int("".join(str(int(char, 36)) for char in turned)) % 97 == 1


def _checksummed(
    text: str, pattern: re.Pattern[str], kind: str, passes: Callable[[str], bool]
) -> Iterator[Finding]:
    """The longest run of whole groups that passes: a date or a word may follow in the same style."""
    for match in pattern.finditer(text):
        for group in reversed(list(re.finditer(r"\w+", match[1]))):
            if passes(written := match[1][: group.end()]):
                yield Finding(match.start(), match.start() + group.end(), kind, letters_and_digits(written))
                break
