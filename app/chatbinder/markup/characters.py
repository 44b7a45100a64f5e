"""Text that every format can hold."""

from chatbinder.patterns import regex

_UNFIT = regex("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_LINE_END = regex("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_TERMINAL_COLOUR = regex("\x1b\\[[0-9;]*[mK]")


def clean(text: str) -> str:
    """`text` with LF for every line end, no terminal colours, and U+FFFD for any other control but tab."""
    if not _UNFIT.search(text):
        return text
    return _UNFIT.sub("\ufffd", _TERMINAL_COLOUR.sub("", _LINE_END.sub("\n", text)))
