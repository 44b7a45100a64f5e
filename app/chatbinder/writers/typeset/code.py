"""Typst source for a block of code."""

from itertools import accumulate, groupby

from chatbinder.markup.highlight import PALETTE, Token, highlight
from chatbinder.markup.tree import CodeBlock
from chatbinder.writers.shared import design
from chatbinder.writers.typeset.strings import BREAK, break_words, literal

# The width of a character, in ems.
ADVANCE = 0.603
_PADDING = 16
_TAB = 4
# A wrapped line goes on this many columns further in than it began.
_HANG = 2
_STEP = 6


def code_block(block: CodeBlock, room: float) -> str:
    """Lines that fit share a paragraph. One that wraps has its own, which hangs from its indentation."""
    columns = max(2 * _STEP, int((room - _PADDING) / (design.CODE_SIZE * ADVANCE)))
    lines = highlight(block.text.expandtabs(_TAB), block.language)
    paragraphs = []
    for wraps, group in groupby(lines, lambda line: sum(len(token.text) for token in line) > columns):
        if wraps:
            paragraphs += [_wrapping(line, columns) for line in group]
        else:
            # Typst gives no height to an empty line at either end of a paragraph.
            source = ';"\\n";'.join(";".join(map(_token, line)) or '" "' for line in group)
            paragraphs.append("par({" + source.replace('";"\\n";', '\\n";') + "})")
    return "code({" + ";".join(paragraphs) + "})"


def _wrapping(line: list[Token], columns: int) -> str:
    text = "".join(token.text for token in line)
    hang = min(len(text) - len(text.lstrip(" ")) + _HANG, columns // 2)
    # A long word may be made of many short tokens, so it is the whole line that is cut.
    cuts = list(accumulate(map(len, break_words(text, columns - hang, 1)[:-1])))[::-1]
    pieces, start = [], 0
    for token in line:
        at, end = start, start + len(token.text)
        while cuts and cuts[-1] < end:
            pieces += [_token(token, text[at : cuts[-1]]), BREAK]
            at = cuts.pop()
        pieces.append(_token(token, text[at:end]))
        start = end
    return f"par(hanging-indent:{hang * ADVANCE:.2f}em,{{{';'.join(pieces)}}})"


def _token(token: Token, text: str | None = None) -> str:
    source = literal(token.text if text is None else text)
    if not token.role:
        return source
    style = 'style:"italic",' if token.role == "comment" else ""
    return f'text({style}rgb("{PALETTE[token.role]}"),{source})'
