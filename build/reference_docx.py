"""Authors the Word writer's reference documents: styles, page set-up, header, footer and settings.

python-docx needs lxml, which does not run in the page, so this happens when the wheel is built. There are
three documents because a message's headings rank below nothing, a speaker's, or also a chapter's.
"""

import io
import zipfile
from pathlib import Path
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Pt, RGBColor

from chatbinder.writers.docx.formatting import borders, style_id
from chatbinder.writers.docx.parts import REFERENCES
from chatbinder.writers.shared import design
from chatbinder.writers.shared.columns import CELL_PADDING
from chatbinder.writers.shared.office import styles as house

FOLDER = Path(__file__).resolve().parents[1] / "app" / "chatbinder" / "writers" / "docx"
# Word knows these by their names, some of which it spells in lower case.
_LOWER_CASE = ("Heading ", "Header", "Footer", "Footnote", "TOC 1", "TOC 2")
_BUILT_IN = (
    "Normal",
    "Title",
    "Subtitle",
    "Body Text",
    "List Paragraph",
    "Quote",
    "TOC Heading",
    "Hyperlink",
)
_KEPT_PARTS = ("styles", "settings", "fontTable", "theme", "core-properties", "officeDocument")
# What follows pBdr and shd in a paragraph's properties, of those that we set (ECMA-376 CT_PPrBase).
_AFTER_SHADING = ("w:spacing", "w:ind", "w:jc", "w:outlineLvl")

_DEFAULTS = f"""<w:docDefaults><w:rPrDefault><w:rPr>
<w:rFonts w:ascii="{house.TEXT_FONT}" w:hAnsi="{house.TEXT_FONT}" w:eastAsia="{house.TEXT_FONT}"
 w:cs="{house.COMPLEX_FONT}"/><w:lang w:val="en-US"/></w:rPr></w:rPrDefault><w:pPrDefault/></w:docDefaults>"""

_LINE = f'w:val="single" w:sz="4" w:space="0" w:color="{design.HAIRLINE}"'
_SIDE = f'w:w="{round(CELL_PADDING * 20)}" w:type="dxa"'
_TABLE_STYLES = f"""<w:style w:type="table" w:default="1" w:styleId="TableNormal">
<w:name w:val="Normal Table"/>
<w:semiHidden/><w:tblPr><w:tblInd w:w="0" w:type="dxa"/>
<w:tblCellMar><w:left {_SIDE}/><w:right {_SIDE}/></w:tblCellMar></w:tblPr></w:style>
<w:style w:type="table" w:customStyle="1" w:styleId="{{id}}"><w:name w:val="{{name}}"/>
<w:basedOn w:val="TableNormal"/><w:qFormat/><w:tblPr><w:tblBorders><w:top {_LINE}/><w:left {_LINE}/>
<w:bottom {_LINE}/><w:right {_LINE}/><w:insideH {_LINE}/><w:insideV {_LINE}/></w:tblBorders>
<w:tblCellMar><w:top w:w="60" w:type="dxa"/><w:left {_SIDE}/><w:bottom w:w="60" w:type="dxa"/>
<w:right {_SIDE}/></w:tblCellMar></w:tblPr><w:tblStylePr w:type="firstRow"><w:tcPr>
<w:shd w:val="clear" w:color="auto" w:fill="{design.TABLE_HEADER_GROUND}"/>
</w:tcPr></w:tblStylePr></w:style>"""

# Without mode 15, Word opens the file in Compatibility Mode.
_SETTINGS = """<w:defaultTabStop w:val="400"/><w:characterSpacingControl w:val="doNotCompress"/>
<w:footnotePr><w:footnote w:id="-1"/><w:footnote w:id="0"/></w:footnotePr>
<w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word"
 w:val="15"/></w:compat><m:mathPr><m:mathFont m:val="Cambria Math"/><m:dispDef/><m:defJc m:val="centerGroup"/>
<m:intLim m:val="subSup"/><m:naryLim m:val="undOvr"/></m:mathPr>"""

# The family and pitch guide the choice of a substitute where a font is not installed.
_FONTS = f"""<w:fonts {nsdecls("w")}>
<w:font w:name="{house.TEXT_FONT}"><w:family w:val="swiss"/><w:pitch w:val="variable"/></w:font>
<w:font w:name="{house.SERIF_FONT}"><w:family w:val="roman"/><w:pitch w:val="variable"/></w:font>
<w:font w:name="{house.CODE_FONT}"><w:family w:val="modern"/><w:pitch w:val="fixed"/></w:font></w:fonts>"""


def _elements(xml: str) -> list[Any]:
    return list(parse_xml(f"<w:all {nsdecls('w', 'm')}>{xml}</w:all>"))


def _shading(colour: str) -> Any:
    return _elements(f'<w:shd w:val="clear" w:color="auto" w:fill="{colour}"/>')[0]


def _new_style(document: Any, name: str, kind: WD_STYLE_TYPE) -> Any:
    lower = name.startswith(_LOWER_CASE) and name != "Heading Code"
    style = document.styles.add_style(name, kind, builtin=lower or name in _BUILT_IN)
    if lower:
        style.element.name_val = name.lower()
    style.style_id = style_id(name)
    style.quick_style = True
    return style


def _set_type(style: Any, font: str, size: float, colour: str) -> None:
    if font:
        style.font.name = font
    if colour:
        style.font.color.rgb = RGBColor.from_string(colour)
    if size:
        style.font.size = Pt(size)
        style.element.rPr.sz.addnext(_elements(f'<w:szCs w:val="{round(size * 2)}"/>')[0])


def _add_paragraph_style(document: Any, look: house.Style, made: dict[str, Any]) -> None:
    style = made[look.name] = _new_style(document, look.name, WD_STYLE_TYPE.PARAGRAPH)
    parent = house.paragraph_styles(2).get(look.parent)
    layout = style.paragraph_format
    if parent is None:
        style.element.set(qn("w:default"), "1")
        layout.widow_control = True
    else:
        style.base_style = made[look.parent]
    # Only what differs is set, so that a change to Normal or Body Text reaches the styles based on it.
    changed = {
        name: value
        for name in house.Style.__slots__
        if (value := getattr(look, name)) != getattr(parent, name, None)
    }
    _set_type(style, changed.get("font", ""), changed.get("size", 0), changed.get("colour", ""))
    style.font.bold = style.font.cs_bold = look.bold or None
    if look.font == house.CODE_FONT:
        style.font.no_proof = True
    layout.line_spacing = changed.get("line_height")
    layout.space_before, layout.space_after = Pt(look.before), Pt(look.after)
    layout.keep_with_next = look.keep_with_next or None
    layout.page_break_before = look.new_page or None
    layout.left_indent = Pt(look.indent) if look.indent else None
    layout.right_indent = Pt(look.indent) if look.ground else None
    layout.alignment = WD_ALIGN_PARAGRAPH.CENTER if look.align else None
    properties = style.element.pPr
    if any(edge.width for edge in house.edges(look)):
        properties.insert_element_before(_elements(borders(look))[0], *_AFTER_SHADING)
    if look.ground:
        properties.insert_element_before(_shading(look.ground), *_AFTER_SHADING)
    if look.outline:
        properties.extend(_elements(f'<w:outlineLvl w:val="{look.outline - 1}"/>'))


def _add_character_style(document: Any, look: house.CharacterStyle) -> None:
    style = _new_style(document, look.name, WD_STYLE_TYPE.CHARACTER)
    _set_type(style, look.font, look.size, look.colour)
    style.font.underline = look.underline or None
    style.font.superscript = look.raised or None
    style.font.no_proof = look.font == house.CODE_FONT or None
    if look.ground:
        style.element.rPr.append(_shading(look.ground))


def _set_up_pages(document: Any, made: dict[str, Any]) -> None:
    section = document.sections[0]
    section.page_width, section.page_height = map(Pt, design.PAPER["a4"])
    section.left_margin = section.right_margin = Pt(design.MARGIN)
    section.top_margin = section.bottom_margin = Pt(design.MARGIN)
    section.header_distance = section.footer_distance = Pt(design.MARGIN / 2)
    # The first page shows the title already.
    section.different_first_page_header_footer = True
    header = section.header.paragraphs[0]
    header.style = made["Header"]
    header.add_run("{title}")
    for footer in (section.footer, section.first_page_footer):
        paragraph = footer.paragraphs[0]
        paragraph.style = made["Footer"]
        paragraph._p.extend(
            _elements(
                '<w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText>PAGE</w:instrText></w:r>'
                '<w:r><w:fldChar w:fldCharType="separate"/></w:r><w:r><w:t>1</w:t></w:r>'
                '<w:r><w:fldChar w:fldCharType="end"/></w:r>'
            )
        )


def author(rank: int) -> bytes:
    document: Any = docx.Document()
    # The template's other parts go: stylesWithEffects is not valid, and the engine writes the numbering.
    for relationships in (document.part.rels, document.part.package.rels):
        for key, relationship in list(relationships.items()):
            if not relationship.reltype.endswith(_KEPT_PARTS):
                del relationships[key]
            elif relationship.reltype.endswith("fontTable"):
                relationship.target_part._blob = _FONTS.encode()
    document.settings.element[:] = _elements(_SETTINGS)
    table = house.table_style(rank)
    document.styles.element[:] = _elements(_DEFAULTS + _TABLE_STYLES.format(id=style_id(table), name=table))

    made: dict[str, Any] = {}
    looks = house.paragraph_styles(rank)
    for look in looks.values():
        _add_paragraph_style(document, look, made)
    for look in looks.values():
        if look.keep_with_next and look.parent == "Normal":
            made[look.name].next_paragraph_style = made["Body Text"]
    for character_look in house.character_styles(rank):
        _add_character_style(document, character_look)
    _set_up_pages(document, made)

    saved, stable = io.BytesIO(), io.BytesIO()
    document.save(saved)
    # python-docx stamps members with the time of day, and deflate differs between zlib builds.
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(stable, "w") as target:
        for name in sorted(source.namelist()):
            member = zipfile.ZipInfo(name)
            member.create_system = 0
            target.writestr(member, source.read(name))
    return stable.getvalue()


def write_references() -> list[Path]:
    paths = [FOLDER / name for name in REFERENCES]
    for rank, path in enumerate(paths):
        path.write_bytes(author(rank))
    return paths


if __name__ == "__main__":
    write_references()
