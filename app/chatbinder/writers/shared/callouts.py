"""Quotes that open with "[!NOTE]" or the like, as GitHub and Obsidian write a callout."""

from chatbinder.locales import Labels
from chatbinder.markup.tree import Block, Break, Inline, List, Paragraph, Quote, Run, Styled
from chatbinder.patterns import regex
from chatbinder.writers.shared.design import CALLOUTS

_MARKER = regex(r"\[!([A-Za-z]{2,20})\][+-]?[ \t]*")
# Obsidian's further kinds take the colour of the nearest, and are titled as written.
_NEAREST = {
    **dict.fromkeys(["hint", "success", "check", "done"], "tip"),
    **dict.fromkeys(["attention", "question"], "warning"),
    **dict.fromkeys(["danger", "error", "failure", "bug"], "caution"),
}


def mark_callouts(blocks: list[Block], labels: Labels) -> None:
    for block in blocks:
        if isinstance(block, Quote):
            _mark(block, labels)
            mark_callouts(block.children, labels)
        elif isinstance(block, List):
            for item in block.items:
                mark_callouts(item.children, labels)


def _mark(quote: Quote, labels: Labels) -> None:
    match quote.children:
        case [Paragraph([Run(opening), *rest], rtl), *others] if found := _MARKER.match(opening):
            kind = found[1].lower()
            title: list[Inline] = [Run(labels(f"callout_{kind}") if kind in CALLOUTS else kind.title())]
            words: list[Inline] = [Run(after), *rest] if (after := opening[found.end() :]) else rest
            end = next((at for at, node in enumerate(words) if isinstance(node, Break)), len(words))
            # Words beside the marker are its title, unless they are all that the callout says.
            if others or end < len(words):
                title, words = words[:end] or title, words[end + 1 :]
            quote.callout = kind if kind in CALLOUTS else _NEAREST.get(kind, "note")
            said = [Paragraph(words, rtl)] if words else []
            quote.children = [Paragraph([Styled("bold", title)], rtl), *said, *others]
