"""Which addresses may be links, and where one typed in a sentence ends."""

import re
from urllib.parse import quote

from chatbinder.patterns import regex

_LINKABLE = regex(r"https?://[^\s/?#]|mailto:\S", re.IGNORECASE)
_UNSAFE = regex(r'[\x00-\x20\x7f-\xa0"<>\\^`{|}\ud800-\udfff\ufffe\uffff]|%(?![0-9a-fA-F]{2})|\s')

# Not a drive, as in "C:/src", nor a file with a line, as in "main.py:42".
_SCHEME = regex(r"[a-z][a-z0-9+.-]++:(?![0-9]++(?>[:-][0-9]++)*+$)", re.IGNORECASE)
# Browsers skip these when they read a scheme.
_IGNORED = regex(r"[\x00-\x20\ufffd]")
_REPEATS_PER_CHARACTER = 32
_FREE_REPEATS = 16_384

BARE_START = r"(?<![A-Za-z0-9/.@])(?:https?://|www\.)(?=\w)"
# Chinese and Japanese put no space after an address, so other scripts count only where a name can begin.
_BARE = regex(
    r"""(?> (?![\s<>\[\]"`*|\\])[\x00-\x7e] | \*(?!\*) | \\[_*&\#~()]
          | [\xc0-\u052f] | (?<![A-Za-z0-9.,)])[\w\u0900-\u0e7f] )++""",
    re.VERBOSE,
)


def linkable(address: str) -> str:
    """The address as a link's target, or "" unless it is http, https or mailto."""
    if address.startswith("www."):
        address = f"https://{address}"
    if not _LINKABLE.match(address):
        return ""
    scheme, _, rest = address.partition(":")
    return f"{scheme.lower()}:" + _UNSAFE.sub(lambda found: quote(found[0], errors="replace"), rest)


def is_path(address: str) -> bool:
    """Whether it names no scheme."""
    return not _SCHEME.match(_IGNORED.sub("", address))


class Allowance:
    """How many characters of addresses the references in a text of some length may bring into it.

    A reference of three characters repeats an address of any length, so the output could grow as the square.
    """

    def __init__(self, length: int = 0) -> None:
        self._left = _FREE_REPEATS + _REPEATS_PER_CHARACTER * length

    def take(self, address: str) -> bool:
        if fits := len(address) <= self._left:
            self._left -= len(address)
        return fits


def may_hold_address(text: str) -> bool:
    return "://" in text or "www." in text


def bare_address(text: str, start: int) -> str:
    """The address that BARE_START found at `start`, without the sentence's own punctuation."""
    found = _BARE.match(text, start)
    assert found
    address = found[0]
    unopened = address.count(")") - address.count("(")
    end = len(address)
    while address[end - 1] in ".,:;!?'*_~\\" or (address[end - 1] == ")" and unopened > 0):
        unopened -= address[end - 1] == ")"
        end -= 1
    return address[:end]
