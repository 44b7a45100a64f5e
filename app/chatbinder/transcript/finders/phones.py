"""Phone numbers, known by their grouping or by a word that announces one."""

import re
from collections.abc import Iterator

from chatbinder.patterns import regex
from chatbinder.transcript.finders.finding import (
    AFTER,
    NUMBER_BEFORE,
    Finding,
    letters_and_digits,
    preceded_by,
)
from chatbinder.transcript.finders.lookalikes import is_series

_GAP = r"(?:[ ][/-][ ]|[ ./-])"
_NEXT_DIGIT = rf"(?:\)?{_GAP}?\(?[0-9])"
_START = rf"(?=[0-9(+]) {NUMBER_BEFORE} (?<![$€£¥₹₺]) (?<!\b0,)"
_END = rf"(?:(?:x|ext\.?)[0-9]{{1,5}})? {AFTER} (?![.-][0-9])"
_GROUPED = regex(
    _START
    + r"""(?P<number>
      (?: \+[ ]? | 00[ -]? | 011[ -] | \((?=(?:\+|00)[0-9]{1,3}\))(?:\+|00) )         # international
          (?![0-9]\.[0-9]{7,9}\b) [1-9] NEXT{7,14}
    | (?:1 GAP?)? (?:\([2-9]\d\d\)|[2-9]\d\d) GAP? \d{3} GAP? \d{4}         # North America, Italy
    | \(? 0 (?:[ ]\(?|\()? [1-9] (?:\)? GAP? \d){7,11}                      # with a trunk zero
    | [78] [ -]? (?:\(\d{3}\)|[3489]\d\d) [ -]? \d{3} [ -]? \d\d [ -]? \d\d # Russia
    | (?:8[ ]?)? \(\d{2,4}\) [ ]? (?:9[ ])? \d{2,5} (?:GAP \d\d){1,2} \d{0,2}  # an area code
    | [1-9]\d [ -] (?:9[ ]?)? [2-9]\d{3} [ -] \d{4} | [1-9]\d [ ] 9[ ]?\d{4} [ -]? \d{4}  # Brazil, Mexico
    | 9\d{4}-\d{4} | [49]\d\d [ ] \d\d [ ] \d{3}                            # and Norway
    | [5-9]\d\d [ ] \d{3} [ ] \d{3} | [5-9]\d\d - \d{3} - \d{3}             # Spain, Portugal, Poland
    | [2-9]\d\d [ -] \d{2,3} [ -] \d\d [ -] \d\d                          # and Turkey
    | [1-9]\d [ ] \d{3} [ ] (?:\d\d[ ]\d\d|\d{4})
    | [6-9]\d{4} [ -] \d{5}                                                 # India
    | 1[3-9]\d [ -]? \d{4} [ -]? \d{4}                                      # China
    | 1[ -]8\d\d [ -] \d{3} [ -] \d{3}
    | (?P<local> [2-9]\d\d - \d{4} )
    )""".replace("NEXT", _NEXT_DIGIT).replace("GAP", _GAP)
    + _END,
    re.VERBOSE,
)
_ANY_GROUPING = regex(rf"{_START} (?P<number> \+?\(?[0-9] {_NEXT_DIGIT}{{5,14}} ) {_END}", re.VERBOSE)
_ANNOUNCED = regex(
    r"""(?: phone | tele?fon | telefoo?n | telemovel | whats[ ]?app | телефон | 电话
          | 手机 | 電話 | 携帯 | 전화
          | (?<![a-z]) (?: tel | tlf | ph | mob | mobile? | movil | cell? | cel+ular | handy | fax | gsm | cep
                         | sms | hotline | landline | dial | ring | llama | rufnummer | mi[ ]numero | numaram
                         | тел | (?:call|text|reach|contact) [ ] (?:me|us|him|her|them) | call(?=[ ][0-9(+])
                         | call [ ] \w+ [ ] (?:at|on)
                         | (?:my|his|her|our|contact) [ ] (?:(?:(?-i:[A-Z]\w+)|new|work|home)[ ])? number )
            (?![a-z]) )
    \w{0,8} (?: \W{1,3} (?:number|[a-z]{1,3}) ){0,3} \W{0,6} \Z""",
    re.VERBOSE | re.IGNORECASE,
)
_CALLED_SOMETHING_ELSE = regex(
    r"""(?: (?<![a-z]) (?: id | seed | order | length | size | bytes | count | total | sum
                         | timestamp | hash | inode | offset | range | between | population | pp | pages?
                         | lines | rows | ports | years | runs? | job | build | zip
                         | ref(?:erence)? | booking | confirmation | transaction | code | error | po )
            (?:[ ](?:of|is|number|no))? [ "':=#./]{1,4}
          | [0-9)] [ ]? [*×^%=] [ ]? | [0-9]\)[ ]is[ ] | \b[a-z] [ ]=[ ] | [(=,\[] [ ]?- ) \Z""",
    re.VERBOSE | re.IGNORECASE,
)
# These have groups of their own.
_CALLED_A_CODE = regex(
    r"""(?<![a-z]) (?: isbn(?:-1[03])? | invoice | sku | serial | part | item | model | ticket | tracking
                     | (?<!caller.)id | (?:order|account|customer|case|policy) (?=[ ](?:n|\#)) )
    (?:[ _]?(?:number|no|nr|code))? (?:[ ]is)? [ "':=#.]{1,4} \Z""",
    re.VERBOSE | re.IGNORECASE,
)
_DATE = regex(r"[0-9]{1,2}([./-])[0-9]{2}\1[0-9]{2,4}\b(?![./-])|(?:19|20)[0-9]{2}([./-])[01][0-9]\2")
_DECIMALS = regex(r"[+]?[0-9]+\.[0-9]+ .*|\+?[0-9]{1,3}\.[0-9]{5,8}|.* [0-9]+\.[0-9]+")
_AMOUNT_OR_RANGE = regex(r"[1-9][0-9]*(?:-[0-9]+|(?: [0-9]{3})*)")
_UNIT = regex(
    r" ?(?:[€£₺%]|(?:[mk]g|ml|[kcnm]?m|[mn]s|px|[kKMG]i?B|[kM]?Hz|kcal|rpm|bytes|tokens|words|EUR|USD|AD"
    r"|dollars|euros?|pounds)\b)"
)
_BITS_OR_ROUND = regex(r"[01 ]+|[1-9][0-9]{0,2} ?000 ?000 ?0{0,3}|9+|0123456789")
_DIALLED = regex(r"[+(]|0[1-9][0-9]")
_LONE_DIGIT = regex(r"(?<![0-9+(])[0-9](?![0-9)])")
_AFTER_A_LONE_ZERO = ([3, 3, 2, 2], [3, 3, 4], [3, 7], [10])
_MATRIX_OR_DRAWING = regex(r"""(?:(?:\[|\]\s*)\[[-0-9 .]*|\b(?:d|points|viewBox)=["'][^"']*)\Z""")
_ROW_BEFORE = regex(r"(?:(?<![\w.:/-])[0-9]{1,4} +){2}\Z|\[[0-9 ]+\Z")
_ROW_AFTER = regex(r"(?: +[0-9]{1,4}(?![\w:/-])){2}|[0-9 ]{0,40}\](?!\()")


def phones(text: str) -> Iterator[Finding]:
    for match in _GROUPED.finditer(text):
        if not _is_lookalike(match):
            yield _finding(match)
    for match in _ANY_GROUPING.finditer(text):
        number = match["number"]
        if preceded_by(_ANNOUNCED, text, match.start()) and not (_DATE.match(number) or _is_measure(match)):
            yield _finding(match)


def _finding(match: re.Match[str]) -> Finding:
    start = match.start() + (match[0].startswith("(") and ")" not in match[0])
    # The last nine digits are the same with and without a country code.
    return Finding(start, match.end(), "PHONE", letters_and_digits(match["number"])[-9:])


def _is_lookalike(match: re.Match[str]) -> bool:
    number = match["number"]
    if match["local"] and _is_range(*map(int, number.split("-"))):
        return True
    is_plain = number.isdigit() or _AMOUNT_OR_RANGE.fullmatch(number)
    return bool(
        (is_plain and preceded_by(_CALLED_SOMETHING_ELSE, match.string, match.start()))
        or (number[0] not in "+(" and preceded_by(_CALLED_A_CODE, match.string, match.start()))
        or ("/" in number and match.string.endswith("/", 0, match.start()))
        or _is_measure(match)
        or _DATE.match(number)
        or _DECIMALS.fullmatch(number)
        or _is_quantity(number)
        or _is_list(match)
    )


def _is_measure(match: re.Match[str]) -> bool:
    return bool(_AMOUNT_OR_RANGE.fullmatch(match["number"]) and _UNIT.match(match.string, match.end()))


def _is_range(low: int, high: int) -> bool:
    return high >= 1000 and (high < 2100 or high % 100 in (0, 99) or low % 5 == high % 5 == 0)


def _is_quantity(number: str) -> bool:
    """Bits, a round sum, or what programmers count in: powers of two, and one less."""
    if _BITS_OR_ROUND.fullmatch(number):
        return True
    return all(
        part.isdigit() and 1 in (int(part).bit_count(), (int(part) + 1).bit_count())
        for part in number.split("-")
    )


def _is_list(match: re.Match[str]) -> bool:
    number, text = match["number"], match.string
    if len(_LONE_DIGIT.findall(number)) > 2 or (is_series(number) and not _DIALLED.match(number)):
        return True
    if " " not in number or not number.replace(" ", "").isdigit():
        return False
    lengths = [len(group) for group in number.split()]
    if (lengths == [2] * 6 and number[1] != "0") or preceded_by(_MATRIX_OR_DRAWING, text, match.start()):
        return True
    if all(group.endswith("0") for group in number.split()) and not _DIALLED.match(number):
        return True
    if number.startswith("0 "):
        return lengths[1:] not in _AFTER_A_LONE_ZERO
    # No list writes its numbers with a leading zero.
    is_row = preceded_by(_ROW_BEFORE, text, match.start()) or _ROW_AFTER.match(text, match.end())
    return bool(is_row) and max(lengths) < 4 and not number.startswith("0")
