"""Citations, which Claude records as offsets with no marker in the text."""

import re
from bisect import bisect_left

from chatbinder.markup.prose import code_spans, finditer_prose
from chatbinder.model import Citation, Source
from chatbinder.patterns import regex
from chatbinder.readers.shared.citations import outside_code
from chatbinder.readers.shared.fields import as_dicts, as_size, as_str, dig
from chatbinder.readers.shared.sources import web_source

_UNBREAKABLE = regex(
    r"""  \[[^\[\]\n]*+\] \((?>[^()\s]|\([^()\s]*+\))*+\)      # a link
        | \$\$[^$]++\$\$ | \$(?=\S)[^$\n]++(?<=\S)\$(?!\d)    # a formula
        | \\\((?>[^\\]|\\[^()])*+\\\) | \\\[(?>[^\\]|\\[^\[\]])*+\\\]""",
    re.X,
)
# Scripts from Thai on may have no spaces, and there any place is a boundary.
_LETTER = r"(?:(?=[\0-\u0dff\u1e00-\u1fff\uac00-\ud7a3])\w|[*~])"
_REST_OF_WORD = regex(rf"(?>{_LETTER}|[-.,'’](?={_LETTER})){{0,60}}+")
_ADDRESS = regex(r"https?://[^\s|]++")
_FURTHEST_BACK = 200


def cited_spans(citations: object, titles: dict[str, str]) -> list[Citation]:
    """Each source at the end of the span that it supports. `titles` are those of search hits, by address."""
    found = []
    for entry in as_dicts(citations):
        end = as_size(entry.get("end_index"))
        url = as_str(dig(entry, "details", "url") or entry.get("url"))
        # In a research report, `title` names the site.
        title = as_str(dig(entry, "metadata", "preview_title")) or titles.get(url) or entry.get("title")
        others = [page for page in as_dicts(entry.get("sources")) if page.get("url") != url]
        for page in [{"url": url, "title": title}, *others]:
            if source := web_source(as_str(page.get("url")), as_str(page.get("title"))):
                found.append(Citation(2**62 if end is None else end, source))
    return found


def settle(text: str, citations: list[Citation], listed: list[Source]) -> tuple[Citation, ...]:
    """Moves citations to the end of a word, and out of code, links and formulas.

    Whether the offsets count code points or UTF-16 units is unknown, so they may be a little off.
    """
    if not citations:
        return ()
    spans = [
        code_spans(text),
        [found.span() for found in finditer_prose(_UNBREAKABLE, text)],
        [found.span() for found in _ADDRESS.finditer(text)],
    ]
    settled = []
    for citation in citations:
        at = min(max(citation.at, 0), len(text))
        before = text[max(at - _FURTHEST_BACK, 0) : at]
        # After the last bar of a table's row, a number would be a cell too many.
        bare = before.rstrip(" \t\r\n|")
        if len(bare) < len(before):
            at -= len(before) - len(bare)
        elif rest := _REST_OF_WORD.match(text, at):
            at = rest.end()
        for kind in spans:
            index = bisect_left(kind, (at,))
            at = max(at, kind[index - 1][1]) if index else at
        settled.append(Citation(at, citation.source))
    return outside_code(text, sorted(settled, key=lambda citation: citation.at), listed)
