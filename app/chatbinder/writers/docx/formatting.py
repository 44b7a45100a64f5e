"""Run and paragraph properties. Word refuses a file whose elements are not in the schema's order."""

from functools import lru_cache

from chatbinder.patterns import regex
from chatbinder.writers.shared.office.elements import Look, Para
from chatbinder.writers.shared.office.styles import Edge, Style, edges, scaled

_MIRRORED = {"left": "right", "right": "left"}
_STYLE_USE = regex(r'(<w:(?:p|r|tbl)Style w:val=")(\w+)')
_SIZE = regex(r'(<w:sz(?:Cs)? w:val=")([0-9]{1,4})"')


@lru_cache(maxsize=1024)
def twips(points: float) -> int:
    return round(points * 20)


def resized(styles: str, scale: float) -> str:
    return _SIZE.sub(lambda size: f'{size[1]}{round(2 * scaled(int(size[2]) / 2, scale))}"', styles)


def restyled(xml: str, ids: dict[str, str]) -> str:
    return _STYLE_USE.sub(lambda use: use[1] + ids.get(use[2], use[2]), xml) if ids else xml


def style_id(name: str) -> str:
    return name.replace(" ", "")


@lru_cache(maxsize=4096)
def run_properties(look: Look) -> str:
    """In the order of CT_RPr. Complex scripts have their own switch for weight, slant and size."""
    script = look.script
    kind, font, language = (script.kind, script.font, script.language) if script else ("", "", "")
    size = round(look.size * 2)
    choices = (
        (look.style, f'<w:rStyle w:val="{style_id(look.style)}"/>'),
        (kind == "asian", f'<w:rFonts w:hint="eastAsia" w:eastAsia="{font}"/>'),
        (kind == "complex", f'<w:rFonts w:hint="cs" w:cs="{font}"/>'),
        (kind == "emoji", f'<w:rFonts w:ascii="{font}" w:hAnsi="{font}" w:eastAsia="{font}" w:cs="{font}"/>'),
        (look.bold, "<w:b/><w:bCs/>"),
        (look.style == "Detail", '<w:b w:val="0"/><w:bCs w:val="0"/>'),
        (look.italic, "<w:i/><w:iCs/>"),
        (look.strike, "<w:strike/>"),
        (look.colour, f'<w:color w:val="{look.colour}"/>'),
        (size, f'<w:sz w:val="{size}"/><w:szCs w:val="{size}"/>'),
        (look.underline, '<w:u w:val="single"/>'),
        (look.sub or look.sup, f'<w:vertAlign w:val="{"superscript" if look.sup else "subscript"}"/>'),
        (kind == "rtl", f'<w:rtl/><w:lang w:bidi="{language}"/>'),
        (kind == "complex", f'<w:cs/><w:lang w:bidi="{language}"/>'),
        (kind == "asian", f'<w:lang w:eastAsia="{language}"/>'),
    )
    properties = "".join(xml for wanted, xml in choices if wanted)
    return properties and f"<w:rPr>{properties}</w:rPr>"


def borders(style: Style, bar: Edge | None = None) -> str:
    sides = (
        f'<w:{side} w:val="single" w:sz="{round(width * 8)}" w:space="{round(gap)}" w:color="{colour}"/>'
        if width
        else f'<w:{side} w:val="nil"/>'
        for side, width, gap, colour in edges(style, bar)
    )
    return f"<w:pBdr>{''.join(sides)}</w:pBdr>"


def paragraph_properties(para: Para, numbering: str = "", tabs: str = "") -> str:
    """In the order of CT_PPrBase. In a bidi paragraph, the "left" of an indent or alignment is its start."""
    style = para.style
    xml = f'<w:pPr><w:pStyle w:val="{style_id(style.name)}"/>'
    if para.keep_with_next:
        xml += "<w:keepNext/>"
    if para.keep_whole:
        xml += "<w:keepLines/>"
    if para.new_page:
        xml += "<w:pageBreakBefore/>"
    xml += numbering
    if para.bar:
        xml += borders(style, para.bar)
    xml += tabs
    if para.rtl:
        xml += "<w:bidi/>"
    if para.after:
        xml += f'<w:spacing w:after="{twips(para.after)}"/>'
    start, end = (para.right, para.left) if para.rtl else (para.left, para.right)
    if para.marked or (start, end) != style.indents:
        hanging = f' w:hanging="{twips(para.entries[-1].series.hang)}"' if para.marked else ""
        xml += f'<w:ind w:left="{twips(start)}" w:right="{twips(end)}"{hanging}/>'
    if para.align:
        xml += f'<w:jc w:val="{_MIRRORED.get(para.align, para.align) if para.rtl else para.align}"/>'
    return xml + "</w:pPr>"
