"""Passwords that are given to their name. One that a person chose can look like any word."""

import re
from collections.abc import Iterator

from chatbinder.patterns import regex
from chatbinder.transcript.finders.finding import preceded_by
from chatbinder.transcript.finders.secret_names import (
    ANY,
    FLAGS,
    NAME,
    WORD_END,
    is_code,
    is_generated,
    is_harmless,
    is_stand_in,
    looks_like_a_password,
)

VALUE = r"""(?: [bru@]? \\? (?P<quote>["'`]) (?P<quoted> (?>(?!\\?(?P=quote)).){1,200}+ ) \\? (?P=quote)
    | (?P<bare> (?> [^\s"'`<&;,，\u3001-\u9fff]
                  | &(?![\w-]{1,32}=|&) | [;,](?=[\w!@#$%]{1,32}+(?![ =:]))  # unless a next field begins
                ){1,200}+ ) )"""
_ASSIGNED = regex(
    rf"""(?P<name> {ANY} ) (?: [_-]?[0-9] | [_-](?:prod|dev|test|live|old|new|base) )? {WORD_END}
    (?P<link>
        (?P<markup> ["']? (?:[ ]\{{|,)? [\s"']{{1,24}} (?:value|default) ["']? [ ]?[:=][ ]?
                  | ["']? (?:[ ][\w:]{{1,24}}="[^"]{{0,120}}"){{0,3}} > (?=.{{1,200}}?</) (?:<!\[CDATA\[)?
                  | </\w{{1,8}}> \s{{0,24}} <(?:string|value|td)> )
      | (?P<argument> \\?["'] [ ]?,[ ]? (?=\\?["']) )
      | [\\"'`*\])]{{0,4}}
        # A type may come before the sign.
        (?: (?: :[ ]?&? | [ ]as[ ] ) [\w.\[\]|? ]{{3,24}}? (?=[ ]=[ ]) | [ ]string | \[[0-9]{{0,3}}\] )?
        [ \t]{{0,40}}+ (?P<sign> => | := | <- | -> | ={{1,3}} | : | \| ) \*{{0,2}}
        (?: [ ]?[|>]-?(?=\r?\n) )? \s{{0,40}}+ (?: \*\* | (?:new[ ])?(?:Secret\w{{0,8}}|String)\( )?
      | (?P<sentence> (?: (?:[ ]is|[ ]was|[ ]has[ ]been)? [ ](?:generated|(?:re)?set|changed) )?
                      (?: [ ](?:for|of|to|on|fur|de|del|do|du) (?:[ ][\w.@-]{{1,24}}){{1,3}}? )?
                      (?: [ ](?:is|was|(?:used[ ]to|will)[ ]be|to|ist|lautet|es|est|e)\b
                          (?:[ ](?:now|still))? :? | : | 是 | は )
                      \s{{0,4}}+ \*{{0,2}} )
      | [ \t]{{1,24}}+ | \( (?=["'])
    ) {VALUE}""",
    FLAGS,
)
_DIGITS_ONLY = {"pin": 4, "passcode": 4, "cvv": 3, "cvc": 3}
_FLAG = regex(r"(?:(?<!\S)--?[\w-]*|\blogin \S+ |^ENV \w*)\Z", re.MULTILINE)
_CALL_BEGINS = regex(r"\w\(\\?[\"'][\w.]*\Z")
_UNINDENTED = regex(r"^[\w.-]*\Z", re.MULTILINE)
_AFTER_A_USER = regex(r"(?:user(?:name)?|login)\W{1,4}\S+\W+\Z", re.IGNORECASE)
_OWNED = regex(r"\b(?:my|our|wi-?fi|admin|root|mein|mi|mon|minha) (?:\w+ )?\Z", re.IGNORECASE)
_LINE_END = regex(r"[ \t]*(?:\r?\n|\Z|[#|`\"']|</|\]\]>)")
_CLAUSE_END = regex(r"[.,;!?\r\n]|\Z| (?:and|but)\b")


def assigned(text: str) -> Iterator[tuple[int, int]]:
    at = 0
    while match := _ASSIGNED.search(text, at):
        start, value = _value(match)
        if not is_harmless(match) and _is_secret(match, value):
            yield start, start + len(value)
            at = match.end()
        else:
            # What was taken for the value may hold the next name.
            at = match.start("link")


def _value(match: re.Match[str]) -> tuple[int, str]:
    """Without the punctuation of the sentence, call or table around it."""
    if not (bare := match["bare"]):
        return match.start("quoted"), match["quoted"]
    for opening, closing in ("()", "[]", "{}"):
        if opening not in bare:
            bare = bare.rstrip(closing + ">.:")
    return match.start("bare"), bare.removesuffix("**").rstrip(".|\\")


def _is_secret(match: re.Match[str], value: str) -> bool:
    name = match["name"].lower()
    if name in _DIGITS_ONLY and value.isdigit():
        return len(value) >= _DIGITS_ONLY[name]
    if len(value) < 4 or is_stand_in(value):
        return False
    is_setting = match["link"] == "=" and match["name"].isupper()
    if match["bare"] and is_code(value) and not (is_setting and value.isidentifier()):
        return False
    is_short_name = name in ("pass", "pw", "pwd")
    if not (match["sure"] or (is_short_name and preceded_by(_AFTER_A_USER, match.string, match.start()))):
        if match["link"] == " " or re.search(" |=[^=]", value):
            return False
        if is_setting or is_short_name:
            return len(value) >= 6 and looks_like_a_password(value)
        return is_generated(value)
    if match["quoted"]:
        return _is_literal(match, value)
    if is_setting or looks_like_a_password(value):
        return True
    return _is_plain_password(match, value)


def _is_literal(match: re.Match[str], value: str) -> bool:
    """A quoted value is the secret, unless it is a label, a message or the next name in a list."""
    if value[0] in " ,:)":
        return False
    if looks_like_a_password(value):
        return True
    if (
        (" " in value and value[0].isupper())
        or NAME.fullmatch(value)
        or (" " in value and NAME.search(value))
    ):
        return False
    if match["argument"]:
        return bool(preceded_by(_CALL_BEGINS, match.string, match.start()))
    return bool(match["sign"] or match["quote"] != "`")


def _is_plain_password(match: re.Match[str], value: str) -> bool:
    """A bare word is the secret in a command, a settings file or a connection string, but not in code."""
    text, link, start = match.string, match["link"], match.start()
    end = match.start("bare") + len(value)
    if not link.strip():
        return value[0] != "-" and (match["name"] == "requirepass" or bool(preceded_by(_FLAG, text, start)))
    if value.isdigit():
        return len(value) >= 6
    if match["sentence"]:
        is_state = value.endswith(("ed", "ing", "ive", "ble")) or match["name"].lower() == "secret"
        return not is_state and bool(_CLAUSE_END.match(text, end) and preceded_by(_OWNED, text, start))
    if link == "=":
        return not text.startswith((",", ")"), end)
    if "\n" in link or not _LINE_END.match(text, end):
        return False
    if match["sign"] == "=":
        return bool(preceded_by(_UNINDENTED, text, start))
    is_type = value.istitle() and not match["name"].istitle()
    return bool(match["markup"]) or (match["sign"] == ":" and not is_type)
