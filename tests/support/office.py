"""Reading Word and OpenDocument files back with readers that share nothing with the writers."""

import io
import zipfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import docx
from docx.oxml.ns import qn
from lxml import etree
from odf import opendocument, teletype
from openxml_audit import OdfValidator, OpenXmlValidator, ValidationSeverity


@dataclass
class Line:
    """A paragraph: its text, and the list marker that a word processor would work out for it."""

    text: str
    marker: str = ""
    level: int = 0


@cache
def _validator(format_name):
    if format_name == "docx":
        return OpenXmlValidator()
    # The package has OASIS's schemas for the main parts, and none for embedded formulas.
    return OdfValidator(relaxng_validation=True, require_schema_routes=False)


def faults(format_name, data):
    with TemporaryDirectory() as folder:
        path = Path(folder, f"file.{format_name}")
        path.write_bytes(data)
        found = _validator(format_name).validate(path).errors
    return [fault.description for fault in found if fault.severity == ValidationSeverity.ERROR]


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        return {name: package.read(name) for name in package.namelist()}


def select(data, member, path):
    """An XPath query, with the prefixes that the member declares."""
    root = etree.fromstring(members(data)[member])
    return root.xpath(path, namespaces={prefix or "x": uri for prefix, uri in root.nsmap.items()})


def open_docx(data):
    return docx.Document(io.BytesIO(data))


def open_odt(data):
    return opendocument.load(io.BytesIO(data))


def lines(format_name, data):
    """The body's paragraphs in order, those in tables too."""
    return list(_docx_lines(data) if format_name == "docx" else _odt_lines(open_odt(data).text))


def _docx_lines(data):
    document = open_docx(data)
    numbering = document.part.numbering_part.element
    abstract = {each.get(qn("w:abstractNumId")): each for each in numbering.findall(qn("w:abstractNum"))}
    definitions = {num.numId: abstract[str(num.abstractNumId.val)] for num in numbering.num_lst}
    counts = {}
    for paragraph in document.element.body.iter(qn("w:p")):
        if (listed := paragraph.pPr.numPr) is None:
            yield Line(paragraph.text)
            continue
        definition, level = definitions[listed.numId.val], listed.ilvl.val
        rule = {child.tag: child.get(qn("w:val")) for child in definition.findall(qn("w:lvl"))[level]}
        counts[definition, level] = counts.get((definition, level), int(rule[qn("w:start")]) - 1) + 1
        marker = rule[qn("w:lvlText")].replace(f"%{level + 1}", str(counts[definition, level]))
        yield Line(paragraph.text, marker, level)


def _odt_lines(parent, level=-1):
    number = 0
    for node in parent.childNodes:
        if node.tagName in ("text:p", "text:h"):
            yield Line(teletype.extractText(node))
        elif node.tagName == "text:list-item":
            number = int(node.getAttribute("startvalue") or number + 1)
            rule = _list_style(parent).childNodes[level]
            marker = f"{number}." if rule.tagName.endswith("number") else rule.getAttribute("bulletchar")
            first, *rest = _odt_lines(node, level)
            yield from (Line(first.text, marker, level), *rest)
        else:
            yield from _odt_lines(node, level + (node.tagName == "text:list"))


def _list_style(text_list):
    styles = text_list.ownerDocument.automaticstyles.childNodes
    return next(
        style for style in styles if style.getAttribute("name") == text_list.getAttribute("stylename")
    )
