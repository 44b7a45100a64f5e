"""Takes out of a template's part whatever runs, fetches, or tells of its author or its own text."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import Element

from chatbinder.patterns import regex
from chatbinder.writers.docx.parts import AUTHOR, PAGE_PREFIX, PREFIXES, TITLE
from chatbinder.writers.docx.template.source import find, value

_RULES = json.loads(Path(__file__).with_name("elements.json").read_bytes())
_DROPPED, _UNWRAPPED, _ADDRESSES = (frozenset(_RULES[key].split()) for key in ("drop", "unwrap", "addresses"))
# The schema's order of each element's children, which other programs do not always keep. No other may stay.
_ORDER = {
    tag: {f"w:{name}": rank for rank, name in enumerate(names.split())}
    for tag, names in _RULES["order"].items()
}
# Fields that a word processor works out from the document alone.
_LIVE_FIELD = regex(
    r"\s*(PAGE|NUMPAGES|SECTIONPAGES|SECTION|DATE|TIME|CREATEDATE|SAVEDATE|PRINTDATE|STYLEREF|FILENAME)\b",
    re.IGNORECASE,
)
# Fields that become the text or picture that they last showed.
_FROZEN_FIELDS = ("HYPERLINK", "INCLUDEPICTURE")
# By a field's name, a DOCPROPERTY's, or the end of a content control's binding.
_PROPERTIES = {"TITLE": TITLE, "AUTHOR": AUTHOR, "CREATOR": AUTHOR}


def clean(root: Element, picture: Callable[[str], bool] = lambda _: False) -> Element:
    """`picture` is asked whether the relationship of that id is a picture that is taken along."""
    root[:] = [kept for child in root for kept in _cleaned(child, picture)]
    _settle_fields(root)
    return root


def _cleaned(node: Element, picture: Callable[[str], bool]) -> list[Element]:
    """What stands in the node's place."""
    tag = node.tag
    if ":" not in tag or tag[0] == "{" or tag in _DROPPED or tag.endswith(("Change", ":extLst")):
        return []
    if tag == "mc:Choice" and not set(node.get("Requires", "").split()) <= PREFIXES.keys():
        return []
    if tag == "w:sdt" and (bound := _bound_property(node)) is not None:
        for at, text in enumerate(node.iter("w:t")):
            text.text = "" if at else bound
    for name, target in list(node.items()):
        if name in _ADDRESSES or name.startswith("w:rsid") or (name[:2] == "r:" and not picture(target)):
            del node.attrib[name]
    node[:] = [kept for child in node for kept in _cleaned(child, picture)]
    if order := _ORDER.get(tag):
        node[:] = sorted((child for child in node if child.tag in order), key=lambda child: order[child.tag])
    return _reshaped(node)


def _reshaped(node: Element) -> list[Element]:
    match node.tag:
        case tag if tag in _UNWRAPPED:
            return list(node)
        case "mc:AlternateContent" if find(node, "mc:Choice") is None:
            return [child for fallback in node for child in fallback]
        case "w:drawing" if any("r:embed" not in blip.attrib for blip in node.iter("a:blip")):
            return []
        case "w:object":
            # An embedded program's object leaves its picture.
            node.tag, node.attrib = "w:pict", {}
        case "w:fldSimple":
            instruction = Element("w:instrText")
            instruction.text = node.get("w:instr")
            begin, separate, end = (
                Element("w:fldChar", {"w:fldCharType": kind}) for kind in ("begin", "separate", "end")
            )
            look = find(node, "w:r", "w:rPr")
            return [*(_run(look, part) for part in (begin, instruction, separate)), *node, _run(look, end)]
        case "w:r":
            # With one thing in each run, a field is a stretch of whole runs.
            return [_run(find(node, "w:rPr"), child) for child in node if child.tag != "w:rPr"]
    return [node]


def _run(look: Element | None, content: Element) -> Element:
    run = Element("w:r")
    run.extend([content] if look is None else [look, content])
    if content.tag in ("w:t", "w:instrText"):
        content.set("xml:space", "preserve")
    return run


def _bound_property(control: Element) -> str | None:
    """What a content control shows in place of its own text, if that is the old document's or a hint."""
    path = value(control, "w:sdtPr", "w:dataBinding", name="w:xpath")
    if "coreProperties" in path:
        return _PROPERTIES.get(path.rpartition(":")[2].partition("[")[0].upper(), "")
    return None if find(control, "w:sdtPr", "w:showingPlcHdr") is None else ""


@dataclass(slots=True)
class _Field:
    # The runs from its beginning to its separator, and those of what it last showed.
    code: list[Element]
    result: list[Element] = field(default_factory=list)
    separated: bool = False
    # One field may spell out another's instruction, so a field that holds any is never left live.
    nests: bool = False


def _settle_fields(root: Element) -> None:
    unclosed: list[_Field] = []
    for run in list(root.iter("w:r")):
        mark = value(run, "w:fldChar", name="w:fldCharType")
        if mark == "begin":
            unclosed.append(_Field([run]))
        elif not unclosed or (unclosed[-1].separated and mark != "end"):
            if run[-1].tag in ("w:fldChar", "w:instrText"):
                run.clear()
            elif unclosed:
                unclosed[-1].result.append(run)
        elif mark == "end":
            closed = unclosed.pop()
            if unclosed:
                closed.nests = unclosed[-1].nests = True
            _settle(closed, run, inner=bool(unclosed))
        else:
            unclosed[-1].code.append(run)
            unclosed[-1].separated = mark == "separate"
    for run in (run for each in unclosed for run in each.code + each.result):
        run.clear()
    for parent in root.iter():
        parent[:] = [part for child in parent for part in (child if child.tag == "runs" else [child])]
        parent[:] = [child for child in parent if child.tag != "w:r" or len(child)]


def _settle(found: _Field, end: Element, inner: bool) -> None:
    instruction = "".join(text.text or "" for run in found.code for text in run.iter("w:instrText"))
    words = [*instruction.upper().replace('"', " ").split(), "", ""]
    begin = found.code[0]
    look = find(found.result[0] if found.result else begin, "w:rPr")
    frozen = words[0] in _FROZEN_FIELDS and not inner
    for run in [*found.code, end, *([] if frozen else found.result)]:
        run.clear()
    parts: list[tuple[str, str]] = []
    if _LIVE_FIELD.match(instruction) and not found.nests:
        parts = [("w:t", PAGE_PREFIX)] * (words[0] == "PAGE")
        parts += [("w:fldChar", "begin"), ("w:instrText", instruction), ("w:fldChar", "separate")]
        parts += [("w:t", "1" if "PAGE" in words[0] else ""), ("w:fldChar", "end")]
    elif not inner and (text := _PROPERTIES.get(words[words[0] == "DOCPROPERTY"])):
        parts = [("w:t", text)]
    # A stand-in, which gives way to its children.
    begin.tag = "runs"
    for tag, text in parts:
        content = Element(tag, {"w:fldCharType": text} if tag == "w:fldChar" else {})
        content.text = None if tag == "w:fldChar" else text
        begin.append(_run(look, content))
