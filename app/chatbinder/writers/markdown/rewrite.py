"""How a full transcript rewrites the prose between fences, sparing its inline and indented code."""

from collections.abc import Iterator

from chatbinder.markup.fences import LIST_MARKER
from chatbinder.markup.markdown.formulas import formulas_in
from chatbinder.markup.prose import Span, inline_code_spans, map_prose, spliced
from chatbinder.patterns import regex
from chatbinder.writers.markdown.inert import Disarmer, may_be_live
from chatbinder.writers.markdown.labels import defined_labels

_MATH_OPENER = regex(r"\\[\\(\[]")
_ITEM = regex(rf"[ \t]*{LIST_MARKER}[ \t]")
# A backtick in a link's target or in an autolink opens no code.
_TICK_IN_ADDRESS = regex(r"\][(:][^`\n\]]*+`|<[^\s<>`]*+`")


class Rewriter:
    """Rewrites the stretches of one message, of which `is_live` is what `may_be_live` says."""

    def __init__(self, message: str, is_live: bool, spares_code: bool = True) -> None:
        self._is_live = is_live
        self._defined = defined_labels(message) if self._is_live else {}
        self._spares_code = spares_code
        # Whether something live was spared as code that a viewer may not take for code.
        self.is_unsure = False

    def rewrite(self, prose: str, after_fence: bool) -> str:
        if "\\" in prose and _MATH_OPENER.search(prose):
            prose = map_prose(prose, _in_dollars, code=lambda text: _code(text, after_fence))
        if not (self._is_live and may_be_live(prose)):
            return prose
        code = _code(prose, after_fence) if self._spares_code else []
        disarmer = Disarmer(prose, self._defined)
        result = disarmer.disarmed(code)
        self.is_unsure |= disarmer.is_unsure or _may_be_prose(prose, code)
        return result


def _code(prose: str, after_fence: bool) -> list[Span]:
    spans: list[Span] = []
    for start, end in sorted([*inline_code_spans(prose, 0, len(prose)), *_indented_code(prose, after_fence)]):
        if spans and start < spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    return spans


def _may_be_prose(prose: str, code: list[Span]) -> bool:
    """Code is hard to tell by its indentation, or where backticks pair across lines or a table's cells."""
    texts = [prose[start:end] for start, end in code]
    return any(map(may_be_live, texts)) and (
        any(text[0] != "`" or "\n" in text or "|" in text for text in texts)
        or bool(_TICK_IN_ADDRESS.search(prose))
    )


def _indented_code(prose: str, in_list: bool) -> Iterator[Span]:
    """Lines that are code by their indentation. After a fence, a list from before it may still be open."""
    if not ("\t" in prose or "\n    " in prose or prose.startswith("    ")):
        return
    at, may_start = 0, True
    for line in prose.split("\n"):
        if not line.strip():
            may_start = True
        elif line.startswith(("    ", "\t")):
            if may_start and not in_list:
                yield at, at + len(line)
        else:
            in_list = bool(_ITEM.match(line)) or (in_list and (line[0] == " " or not may_start))
            may_start = False
        at += len(line) + 1


def _in_dollars(prose: str) -> str:
    if "\\" not in prose:
        return prose
    edits = (
        # Viewers take "$ x $" for text, while a display formula keeps its own lines.
        (start, end, f"$${prose[start + 2 : end - 2]}$$" if display else f"${tex}$")
        for start, (tex, display, end) in formulas_in(prose, _MATH_OPENER)
    )
    return spliced(prose, edits)
