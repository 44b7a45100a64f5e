"""Secrets of no known shape, found by what they are called or where they stand."""

import re
from collections.abc import Callable, Iterator

from chatbinder.patterns import regex
from chatbinder.transcript.finders.assignments import VALUE, assigned
from chatbinder.transcript.finders.finding import Finding, preceded_by
from chatbinder.transcript.finders.secret_names import (
    ANY,
    FLAGS,
    NAME,
    WORD_END,
    WORD_START,
    is_code,
    is_generated,
    is_harmless,
    is_stand_in,
    looks_like_a_password,
)

_GENERATED = regex(
    r"(?<![\w+/-])(?=\S{16})[\w+/~#$@!](?>[\w+/~#$@!%^*.-]++|[&?](?![\w-]{1,32}=))++=*", re.ASCII
)
_CALLED_SOMETHING_ELSE = regex(
    rf"""(?: {WORD_START} (?: (?<!secret.)(?<!session.)(?<!session)(?<!app)id
                            | [ug]uid | commit | rev | hash | sha-?[0-9]* | md5
                            | checksum | digest | fingerprint | etag | integrity | request | trace | container
                            | address | branch | name | path | file | model | version | ssh-\w+ )
             s? (?:[ ]is)? [ "'`*:=\\(]{{1,6}}
           | \\ ) \Z""",
    FLAGS,
)
_NAMED_AFTERWARDS = regex(
    rf"""["'`,; ]{{1,4}} (?: is[ ](?:my|the|our) | as[ ](?:my|the|your) | \# | // | <- | \(
                       | \|(?=.{{0,32}}login) )
    [a-z -]{{0,40}}? {ANY} {WORD_END}""",
    FLAGS,
)
_LIST_GAP = regex(r"[\s\"'`,*-]{1,24}(?:(?:and|or) )?")

_PLACES = (
    # Addresses and connection strings.
    r"""://[\w.%+@-]{0,64}+ : (?![0-9]{1,5}[/,\s]) (?P<bare>[^\s"'`]{1,128}?)
        @ (?![^\s/"',]{0,64}@) (?=[\w\[$<{])""",
    r"://(?P<bare>[A-Za-z0-9]{20,64}+)@",
    r":(?P<bare>[^\s:]{1,64})@(?:tcp|unix)\(",
    r"(?:sqlplus[ ]|:thin:)\w{1,32}/(?P<bare>[^\s@]{1,64})@",
    r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?P<bare>[A-Za-z0-9_/-]{20,}+)",
    r"""[Aa](?i:uthorization) \W{1,8} (?i:basic|bearer|token|apikey) [ ]
        (?P<bare> (?![a-z]+\b(?!=)) [A-Za-z0-9_+/~-]{6,}+ (?>\.[A-Za-z0-9_+/~-]++)*+ =* )""",
    # Commands.
    r"""curl \b (?:.|(?<=\\)\n){0,300}? \s(?:-u|--user)[ =]? ["']? [^\s:]{0,64}+ :
        (?P<bare>[^\s"'`]{1,128}+)""",
    r"""echo[ ]["']? [\w.-]{1,32}+ : (?P<bare>[^\s"'`|]{1,128}+) ["' ]{0,2} \| [ ]?(?:sudo[ ])? chpasswd""",
    rf"echo [ ] (?:-n[ ])? {VALUE} [ ]? \| [ ]? (?: sudo[ ]-k?S | [^|\n]{{0,120}}? --password-stdin )",
    rf"""(?: m(?:ysql|ariadb) \w{{0,8}} [ ] .{{0,120}}? (?<=[ ])-p | ldap[a-z]{{3,6}} \b .{{0,120}}? [ ]-w[ ]
           | redis-cli \b .{{0,120}}? [ ]-a[ ] | sqlcmd \b .{{0,120}}? [ ]-P[ ] ) {VALUE}""",
    rf"(?:sshpass|docker[ ]login|az[ ]login|mongo(?:sh|dump)?) \b .{{0,120}}? [ ]-p[ ]? {VALUE}",
    rf"""(?: htpasswd[ ]-\w?b\w?[ ][^\s-]\S{{0,120}}+ | net[ ]user(?=.{{1,80}}/add) )
         [ ][\w.-]{{1,32}}+[ ] (?=[\w"']) {VALUE}""",
    rf"""(?:IDENTIFIED[ ](?:WITH[ ]\w{{1,32}}[ ])?BY|identified[ ]by|ConvertTo-SecureString)
         [ ] (?=["']) {VALUE}""",
    # Calls that take a user and then a password.
    rf"""(?:auth[ ]?=[ ]?|Auth|Credentials?|login|authenticate|WiFi\.begin)
         \( [^,()\n]{{1,64}}+ ,[ ]? (?=["']) {VALUE}""",
    rf"(?:getConnection|mysqli(?:_connect)?|PDO) \( (?:[^,()\n]{{1,160}}+,[ ]?){{2}} (?=[\"']) {VALUE}",
)
_PLACED = tuple(re.compile(place, re.VERBOSE) for place in _PLACES)

_HEADING = regex(rf"[\w ]{{0,24}}? {ANY}", FLAGS)
_ACCOUNT_HEADING = regex(r"user|login|mail|account|ssid", re.IGNORECASE)
_LABEL = regex(r'[\w *`"\r/#.-]*(?:\([\w ]+\) *)?')
_AROUND_CELL = ' *`"\r'


def secrets(text: str) -> Iterator[Finding]:
    spans = [*_placed(text)]
    if NAME.search(text):
        spans += [*_generated(text), *assigned(text), *_in_columns(text)]
    return (Finding(start, end, "KEY", text[start:end]) for start, end in spans)


def _generated(text: str) -> Iterator[tuple[int, int]]:
    """A random value is taken anywhere near a secret's name, whatever syntax lies between them."""
    last_end = None
    for match in _GENERATED.finditer(text):
        value, start = match[0].rstrip(".*?"), match.start()
        if len(value) < 16 or not is_generated(value) or is_code(value):
            continue
        end = start + len(value)
        goes_on = last_end is not None and _LIST_GAP.fullmatch(text, last_end, start)
        if goes_on or _follows_a_name(text, start) or _NAMED_AFTERWARDS.match(text, end):
            yield start, end
            last_end = end


def _follows_a_name(text: str, at: int) -> bool:
    return not preceded_by(_CALLED_SOMETHING_ELSE, text, at, 24) and any(
        not is_harmless(name) and text.count("\n", name.end(), at) <= 3
        for name in NAME.finditer(text, max(0, at - 80), at)
    )


def _placed(text: str) -> Iterator[tuple[int, int]]:
    for pattern in _PLACED:
        for match in pattern.finditer(text):
            group = "bare" if match["bare"] else "quoted"
            if not is_stand_in(match[group]):
                yield match.span(group)


def _in_columns(text: str) -> Iterator[tuple[int, int]]:
    """The cells under a heading such as "Password", in a table of Markdown, CSV or tabs."""
    separator, width, at = "", 0, 0
    columns: dict[int, Callable[[str], bool]] = {}
    for line in text.split("\n"):
        if columns and line.count(separator) == width:
            start = at
            for n, cell in enumerate(line.split(separator)):
                value = cell.strip(_AROUND_CELL)
                if n in columns and 6 <= len(value) <= 400 and not is_stand_in(value) and columns[n](value):
                    yield start + cell.index(value), start + cell.index(value) + len(value)
                start += len(cell) + 1
        elif len(line) < 400:
            separator = max("|\t,;", key=line.count)
            width = line.count(separator)
            columns = _secret_columns(line.split(separator)) if width else {}
        else:
            columns = {}
        at += len(line) + 1


def _secret_columns(cells: list[str]) -> dict[int, Callable[[str], bool]]:
    """What a secret looks like in each such column. In a list of accounts, it may be any word."""
    columns: dict[int, Callable[[str], bool]] = {}
    for n, cell in enumerate(cells):
        if heading := _HEADING.fullmatch(cell.strip(_AROUND_CELL)):
            if not heading["sure"]:
                columns[n] = is_generated
            elif any(map(_ACCOUNT_HEADING.search, cells)):
                columns[n] = _is_one_word
            else:
                columns[n] = looks_like_a_password
    return columns if all(_LABEL.fullmatch(cell) for cell in cells) else {}


def _is_one_word(value: str) -> bool:
    return " " not in value and not is_code(value)
