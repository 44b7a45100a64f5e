"""An answer's Markdown as a document's own: top headings at level 1, and sources in footnotes.

The text is changed, not the tree, so that the Markdown file has the same as the rendered formats.
"""

import re
from dataclasses import replace

from msgspec import structs

from chatbinder.markup.characters import clean
from chatbinder.markup.parse import block_tokens
from chatbinder.markup.prose import literal, with_fence_closed
from chatbinder.model import Artifact, Attachment, Part, Source, Text
from chatbinder.patterns import regex
from chatbinder.transcript.citations import with_citations
from chatbinder.transcript.turns import Turn, is_markdown
from chatbinder.writers.shared import wording
from chatbinder.writers.writer import Context

_HASHES = regex(r"#{1,6}(?![^ \t])")
_LABEL = "source"


def as_document(turn: Turn, context: Context) -> Turn:
    if turn.role == "user":
        return turn
    parts = [
        structs.replace(one, text=clean(one.text)) if isinstance(one, Text | Artifact) else one
        for one in turn.parts
    ]
    # A file that is not saved beside the document would be only a name. A missing one is still reported.
    parts = [part for part in parts if not isinstance(part, Attachment) or part.file]
    return _with_footnotes(replace(turn, parts=_with_top_headings(parts)), context)


def _with_top_headings(parts: list[Part]) -> list[Part]:
    """A turn's texts rank their headings together, and each artifact by itself."""
    tokens = (block_tokens(part.text) if is_markdown(part) else [] for part in parts)
    headings = ([token for token in each if token.type == "heading"] for each in tokens)
    pairs = list(zip(parts, headings, strict=True))
    in_texts = [token for part, found in pairs if isinstance(part, Text) for token in found]
    raised: list[Part] = []
    for part, found in pairs:
        if not (found and is_markdown(part)):
            raised.append(part)
            continue
        levels = sorted({len(token.markup) for token in (in_texts if isinstance(part, Text) else found)})
        lines = part.text.split("\n")
        for token in found:
            start, end = token.map or (0, 1)
            level = levels.index(len(token.markup)) + 1
            if end - start == 1:
                lines[start] = _HASHES.sub("#" * level, lines[start], count=1)
            elif level == 1:
                lines[end - 1] = lines[end - 1].replace("-", "=")
        raised.append(structs.replace(part, text="\n".join(lines)))
    return raised


def _with_footnotes(turn: Turn, context: Context) -> Turn:
    """Sources that are cited together share a note. Those never cited share one after the last paragraph."""
    if not turn.sources:
        return turn
    uncited = dict(enumerate(turn.sources, 1))
    # For each part, by label.
    notes: list[dict[str, str]] = []

    def mark(numbers: list[int]) -> str:
        label = "-".join([_LABEL, *map(str, distinct := dict.fromkeys(numbers))])
        if label not in notes[-1]:
            notes[-1][label] = "; ".join(_reference(turn.sources[number - 1]) for number in distinct)
        for number in distinct:
            uncited.pop(number, None)
        return f"[^{label}]"

    parts = []
    for part in turn.parts:
        notes.append({})
        parts.append(with_citations(part, len(turn.sources), mark, spaced=False))
    for at in reversed(range(len(parts))):
        if not (is_markdown(part := parts[at]) and (text := part.text)):
            continue
        if uncited and (marked := _after_last_paragraph(text, f"[^{_LABEL}s]")):
            listed = "; ".join(map(_reference, uncited.values()))
            notes[at][f"{_LABEL}s"], text, uncited = context.labels("see_also", sources=listed), marked, {}
        definitions = (f"[^{label}]: {note}" for label, note in notes[at].items())
        parts[at] = structs.replace(part, text="\n\n".join([with_fence_closed(text), *definitions]))
    return replace(turn, parts=parts, sources=list(uncited.values()))


def _after_last_paragraph(text: str, mark: str) -> str:
    """Empty if there is no paragraph of prose."""
    last, in_notes = 0, 0
    for token in block_tokens(text):
        in_notes += token.nesting if token.type.startswith("footnote_reference") else 0
        is_prose = token.type == "paragraph" and not token.content.endswith(("$$", "\\]"))
        if is_prose and token.map and not in_notes:
            last = token.map[1]
    if not last:
        return ""
    lines = text.split("\n")
    line = lines[last - 1].rstrip()
    # It would join a note just before it, a bare address or a backslash.
    lines[last - 1] = line + " " * bool(re.search(r"(?:[\]\\]|(?:://|www\.)\S*)$", line[-2000:])) + mark
    return "\n".join(lines)


def _reference(source: Source) -> str:
    """With its address written out, for paper."""
    title, address = wording.line(source.title), wording.address(source.url)
    words = literal(title if address else title or wording.line(source.url))
    # These would open a footnote's mark, a heading, a quote or a list.
    words = re.sub(r"^(\d+)([.)])", r"\1\\\2", re.sub(r"\[(?=\^)|^[#>+-]", r"\\\g<0>", words))
    if not address:
        return words
    return f"{words}, <{address}>" if words and title != source.url else f"<{address}>"
