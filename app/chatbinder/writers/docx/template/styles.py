"""Finds the writer's styles among a template's, and adds those that it lacks."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from chatbinder.patterns import regex
from chatbinder.writers.docx.formatting import resized
from chatbinder.writers.docx.template.source import find, inner_markup, value
from chatbinder.writers.shared import design
from chatbinder.writers.shared.office.package import attribute

# Word saves a built-in style under its English name whatever its id, but other programs translate the name.
_OTHER_NAMES: dict[str, str] = json.loads(Path(__file__).with_name("names.json").read_bytes())
_STYLE = regex(r"(?s)<w:style .*?</w:style>")
_IDENTITY = regex(r'(?s)w:type="(\w+)".*?w:styleId="(\w+)".*?<w:name w:val="([^"]+)"')
_ID = regex(r'(w:styleId=|<w:(?:basedOn|next) w:val=)"(\w+)"')
_DEFAULTS = ("Normal", "Normal Table")


def _key(name: str) -> str:
    return "".join(name.casefold().split())


class Styles:
    def __init__(self, root: Element) -> None:
        self._root = root
        self._by_id = {style.get("w:styleId", ""): style for style in root.iter("w:style")}
        self._by_name = {_key(value(style, "w:name")): style for style in self._by_id.values()}
        body = self._counterpart("Body Text", "paragraph")
        self._body = self._counterpart("Normal", "paragraph") if body is None else body
        self.has_quote = self._counterpart("Quote", "paragraph") is not None
        size = self._of_body("w:rPr", "w:sz")
        # In points. Word's own default is 10.
        self.text_size = max(4, int(size) / 2) if re.fullmatch("[0-9]{1,3}", size) else 10

    def completed(self, reference: str) -> tuple[str, dict[str, str]]:
        """The styles with those of `reference` that they lack, and the ids that differ from the writer's."""
        ids, added = {}, []
        taken = set(map(_key, self._by_id))
        for found_style in _STYLE.finditer(reference):
            style = found_style[0]
            ((kind, own, name),) = _IDENTITY.findall(style)
            if (found := self._counterpart(name, kind)) is not None:
                ids[own] = found.get("w:styleId", "")
                continue
            ids[own] = own
            while _key(ids[own]) in taken:
                ids[own] += "0"
            if _key(name) in self._by_name:
                style = style.replace(f'<w:name w:val="{name}"', f'<w:name w:val="{name} ({kind})"')
            added.append(self._deferring(name, style))
        ids = {own: attribute(new) for own, new in ids.items() if own != new}
        ours = _ID.sub(lambda found: f'{found[1]}"{ids.get(found[2], found[2])}"', "".join(added))
        return inner_markup(self._root) + resized(ours, self.text_size / design.BODY_SIZE), ids

    def _deferring(self, name: str, style: str) -> str:
        """An added style, without what would override the template's own choice."""
        if name == "Body Text" and self._spaces_paragraphs():
            return re.sub("<w:spacing [^>]*>", "", style)
        if name == "Quote List" and self.has_quote:
            return re.sub("<w:pBdr>.*</w:pBdr>", "", style)
        # A speaker's name takes its heading's colour.
        return re.sub("<w:color [^>]*>", "", style) if name in ("User", "Assistant") else style

    def _counterpart(self, name: str, kind: str) -> Element | None:
        fitting = (style for style in self._candidates(name) if style.get("w:type", "paragraph") == kind)
        return next((style for style in fitting if style.get("w:styleId")), None)

    def _candidates(self, name: str) -> Iterator[Element]:
        """The likeliest first."""
        if name in _DEFAULTS:
            yield from (style for style in self._by_id.values() if style.get("w:default") in ("1", "true"))
        stem = name.rstrip(" 0123456789")
        level = name[len(stem) :].strip()
        others = next((names for ours, names in _OTHER_NAMES.items() if _key(ours) == _key(stem)), "")
        for spelling in filter(None, [stem, *others.split("|")]):
            if (style := self._by_name.get(_key(spelling + level))) is not None:
                yield style
        if _key(stem) == "heading":
            outline = str(int(level) - 1)
            yield from (s for s in self._by_id.values() if value(s, "w:pPr", "w:outlineLvl") == outline)

    def _spaces_paragraphs(self) -> bool:
        """Whether its running text tells one paragraph from the next, by a gap or an indent."""
        ways = (("w:spacing", "w:after"), ("w:spacing", "w:before"), ("w:ind", "w:firstLine"))
        return any(self._of_body("w:pPr", tag, name) not in ("", "0") for tag, name in ways)

    def _of_body(self, group: str, tag: str, name: str = "w:val") -> str:
        """A property of running text, inherited or not."""
        style, seen = self._body, set()
        while style is not None and style not in seen:
            if found := value(style, group, tag, name=name):
                return found
            seen.add(style)
            style = self._by_id.get(value(style, "w:basedOn"))
        return value(find(self._root, "w:docDefaults", f"{group}Default"), group, tag, name=name)
