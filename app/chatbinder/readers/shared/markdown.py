"""Small pieces of Markdown: writing literal words and links, and removing escapes, quotes and dead links."""

import re
from urllib.parse import quote, unquote

from chatbinder.markup.prose import map_prose
from chatbinder.model import Source
from chatbinder.patterns import regex

_MARKDOWN_PUNCTUATION = regex(r"[\\`*_\[\]<>$~]")
_UNSAFE_IN_TARGET = regex(r"[\s()<>\\|]")
_SANDBOX_LINK = regex(
    r"""!?\[ ((?>[^\[\]\n]|\[[^\[\]\n]*+\])*+) \]
        \( <?(?:sandbox|computer): ((?>[^()\n]|\([^()\n]*+\))*+) \)""",
    re.X,
)
_ESCAPED = regex(r"\\([!-/:-@\[-`{-~])")
_QUOTE_MARK = regex(r"^> ?", re.MULTILINE)


def escaped(words: str) -> str:
    """Plain words as Markdown."""
    return _MARKDOWN_PUNCTUATION.sub(_escape, " ".join(words.split()))


def unescaped(markdown: str) -> str:
    return _ESCAPED.sub(r"\1", markdown)


def _escape(found: re.Match[str]) -> str:
    # Behind a backslash, a bracket would open a formula.
    return {"[": "(", "]": ")"}.get(found[0], "\\" + found[0])


def markdown_link(source: Source) -> str:
    target = _UNSAFE_IN_TARGET.sub(lambda found: quote(found[0]), source.url)
    return f"[{escaped(source.title)}]({target})" if target else escaped(source.title)


def unlink_sandbox(text: str) -> tuple[str, list[str]]:
    """`text` with links to the assistant's own files reduced to their labels, and those files' paths."""
    if "]" not in text or ("sandbox:" not in text and "computer:" not in text):
        return text, []
    paths: dict[str, None] = {}

    def label(link: re.Match[str]) -> str:
        paths["/" + unquote(link[2].strip("/> "))] = None
        return link[1]

    return map_prose(text, lambda prose: _SANDBOX_LINK.sub(label, prose)), list(paths)


def unquoted(quote: str) -> str:
    return _QUOTE_MARK.sub("", quote)
