"""Keeping the labels of footnotes and links apart. Each message numbers its own, but a file has one set."""

import re
from collections import Counter

from chatbinder.markup.fences import MARKDOWN
from chatbinder.markup.markdown.references import label_key
from chatbinder.markup.prose import map_prose, spliced
from chatbinder.patterns import regex

_LABEL = r"\[([^\[\]\n]{1,999})\]"
# A link's definition has only an address and a title, unlike "[1]: see below".
_DEFINITION = regex(
    rf"""^{MARKDOWN.lead.pattern}{_LABEL}:(?P<address>[ \t]*+\S++[ \t]*+(?:["'(].*)?$)?""", re.MULTILINE
)
_USE = regex(rf"\\.|{_LABEL}(?:\[(?!\^)([^\[\]\n]{{0,999}})\])?")


def defined_labels(text: str) -> dict[str, set[int]]:
    """By `label_key`, where the definitions of each label end their bracket."""
    if "]" not in text or "]:" not in text:
        return {}
    labels: dict[str, set[int]] = {}
    for found in _DEFINITION.finditer(_without_code(text)):
        if found[1].startswith("^") or found["address"]:
            labels.setdefault(label_key(found[1]), set()).add(found.end(1))
    return labels


def _without_code(text: str) -> str:
    """Of the same length, so that a match in it holds for the text."""
    return map_prose(text, str, lambda code: "`" * len(code))


class DistinctLabels:
    """The labels of one file. The first to define a label keeps it, and later ones get "-2", "-3"."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def made_distinct(self, blocks: list[str]) -> list[str]:
        """One message's blocks. A label belongs to the next block that defines it, or else to the last."""
        defined = list(map(defined_labels, blocks))
        if not any(defined):
            return blocks
        own = [{key: self._suffix(key) for key in labels} for labels in defined]
        suffixes = {key: suffix for block in own for key, suffix in block.items()}
        result = []
        for index in reversed(range(len(blocks))):
            suffixes |= own[index]
            result.append(_relabelled(blocks[index], suffixes, defined[index]))
        return result[::-1]

    def _suffix(self, key: str) -> str:
        self._uses[key] += 1
        if self._uses[key] == 1:
            return ""
        while key + (suffix := f"-{self._uses[key]}") in self._uses:
            self._uses[key] += 1
        self._uses[key + suffix] = 1
        return suffix


def _relabelled(text: str, suffixes: dict[str, str], defined: dict[str, set[int]]) -> str:
    edits = []
    for use in _USE.finditer(_without_code(text)):
        if not use[1]:
            continue
        is_note = use[1].startswith("^")
        group = 2 if use[2] and not is_note else 1
        key = label_key(use[group])
        if not (suffix := suffixes.get(key)) or (text.startswith("(", use.end()) and not is_note):
            continue
        if is_note or group == 2 or use.end(1) in defined.get(key, ()):
            edits.append((use.end(group), use.end(group), suffix))
        else:
            # "[1]" shows its label, which must stay as it is.
            edits.append((use.end(1), use.end(), f"][{use[1]}{suffix}]"))
    return spliced(text, edits)
