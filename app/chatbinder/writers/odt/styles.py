"""The named styles, and the automatic ones that stand for direct formatting in ODF."""

from functools import cache

from chatbinder.writers.shared import design
from chatbinder.writers.shared.office import styles as house
from chatbinder.writers.shared.office.elements import LIST_LEVELS, Grid, Look, Para, Series
from chatbinder.writers.shared.office.setup import Setup

# LibreOffice's own names for Word's built-in styles.
_NATIVE_NAMES = {
    "Normal": "Standard",
    "Body Text": "Text body",
    "Quote": "Quotations",
    "Source Code": "Preformatted Text",
    "Table Text": "Table Contents",
    "Footnote Text": "Footnote",
    "Footnote Reference": "Footnote anchor",
    "TOC Heading": "Contents Heading",
    "TOC 1": "Contents 1",
    "TOC 2": "Contents 2",
    "Hyperlink": "Internet link",
    "Inline Code": "Source Text",
}
_CONTENTS_TAB = (
    '<style:tab-stops><style:tab-stop style:position="{}" style:type="right" style:leader-text="."'
    ' style:leader-style="dotted"/></style:tab-stops>'
)


@cache
def style_name(name: str) -> str:
    return _NATIVE_NAMES.get(name, name).replace(" ", "_20_")


def length(points: float) -> str:
    return f"{round(points, 2):g}pt"


def _for_all_scripts(name: str, value: str) -> str:
    return f' fo:{name}="{value}" style:{name}-asian="{value}" style:{name}-complex="{value}"'


def _type(font: str, size: float, colour: str) -> str:
    return (
        (f' style:font-name="{font}"' if font else "")
        + (' fo:language="zxx" fo:country="none"' if font == house.CODE_FONT else "")
        + (_for_all_scripts("font-size", length(size)) if size else "")
        + (f' fo:color="#{colour}"' if colour else "")
    )


def _ground(colour: str) -> str:
    return colour and f' fo:background-color="#{colour}"'


def _borders(style: house.Style, bar: house.Edge | None = None) -> str:
    return "".join(
        (f' fo:border-{side}="{length(width)} solid #{colour}"' if width else f' fo:border-{side}="none"')
        + f' fo:padding-{side}="{length(gap)}"'
        for side, width, gap, colour in house.edges(style, bar)
    )


def _margins(style: house.Style, bar: house.Edge | None, left: float, right: float) -> tuple[float, float]:
    """Word draws borders outside a paragraph's indents, and ODF inside them."""
    taken = {edge.side: edge.width + edge.gap for edge in house.edges(style, bar)}
    return left - taken["left"], right - taken["right"]


def _named(name: str, family: str, more: str, content: str) -> str:
    return (
        f'<style:style style:name="{style_name(name)}" style:display-name="{_NATIVE_NAMES.get(name, name)}"'
        f' style:family="{family}"{more}>{content}</style:style>'
    )


def _paragraph_style(style: house.Style, parent: house.Style | None) -> str:
    more = f' style:parent-style-name="{style_name(parent.name)}"' if parent else ""
    if style.keep_with_next and style.parent == "Normal":
        more += f' style:next-style-name="{style_name("Body Text")}"'
    if style.outline:
        more += f' style:default-outline-level="{style.outline}"'
    left, right = _margins(style, None, *style.indents)
    layout = (
        f' fo:margin-top="{length(style.before)}" fo:margin-bottom="{length(style.after)}"'
        f' fo:margin-left="{length(left)}" fo:margin-right="{length(right)}"'
        f' fo:line-height="{round(style.line_height * 100)}%"{_borders(style)}'
        + (f' fo:text-align="{style.align}"' if style.align else "")
        + _ground(style.ground)
        + ' fo:keep-with-next="always"' * style.keep_with_next
        + ' fo:break-before="page"' * style.new_page
    )
    # Only what differs is set, so that a change to the default style reaches the others.
    text = _type(
        style.font if not parent or style.font != parent.font else "",
        style.size if not parent or style.size != parent.size else 0,
        style.colour if not parent or style.colour != parent.colour else "",
    ) + (_for_all_scripts("font-weight", "bold") if style.bold else "")
    content = f"<style:paragraph-properties{layout}/><style:text-properties{text}/>"
    return _named(style.name, "paragraph", more, content)


def _text_properties(look: Look) -> str:
    choices = [
        (look.bold, _for_all_scripts("font-weight", "bold")),
        (look.italic, _for_all_scripts("font-style", "italic")),
        (look.strike, ' style:text-line-through-style="solid" style:text-line-through-type="single"'),
        (look.underline, ' style:text-underline-style="solid" style:text-underline-color="font-color"'),
        (look.sub or look.sup, f' style:text-position="{"super" if look.sup else "sub"} 65%"'),
    ]
    if (script := look.script) and script.kind == "emoji":
        choices += [(True, f' style:font-name{slot}="{script.font}"') for slot in ("", "-asian", "-complex")]
    elif script:
        slot = "asian" if script.kind == "asian" else "complex"
        language, country = script.language.split("-")
        choices.append((True, f' style:language-{slot}="{language}" style:country-{slot}="{country}"'))
    return _type("", look.size, look.colour) + "".join(xml for wanted, xml in choices if wanted)


def _character_style(style: house.CharacterStyle) -> str:
    look = Look(size=style.size, colour=style.colour, underline=style.underline, sup=style.raised)
    weight = _for_all_scripts("font-weight", "normal") if style.regular else ""
    text = _type(style.font, 0, "") + _text_properties(look) + _ground(style.ground) + weight
    return _named(style.name, "text", "", f"<style:text-properties{text}/>")


@cache
def named_styles(setup: Setup) -> str:
    styles = house.paragraph_styles(setup.rank, setup.font, setup.scale)
    paragraphs = (_paragraph_style(style, styles.get(style.parent)) for style in styles.values())
    return "".join([*paragraphs, *map(_character_style, house.character_styles(setup.rank, setup.scale))])


class AutomaticStyles:
    """Names each combination of properties the first time that it is used."""

    def __init__(self, prefix: str = "A") -> None:
        self._prefix = prefix
        self._names: dict[tuple[str, str], str] = {}
        self._spans: dict[Look, tuple[str, str]] = {}

    def markup(self) -> str:
        return "".join(
            f'<{tag} style:name="{name}"{rest}</{tag}>' for (tag, rest), name in self._names.items()
        )

    def _name(self, rest: str, tag: str = "style:style") -> str:
        return self._names.setdefault((tag, rest), f"{self._prefix}{len(self._names) + 1}")

    def _of(self, family: str, properties: str) -> str:
        return self._name(f' style:family="{family}"><style:{family}-properties{properties}/>')

    def span(self, look: Look) -> tuple[str, str]:
        """The tags that go around a span's text."""
        if look not in self._spans:
            names = [style_name(look.style)] if look.style else []
            if properties := _text_properties(look):
                names.append(self._of("text", properties))
            opening = "".join(f'<text:span text:style-name="{name}">' for name in names)
            self._spans[look] = opening, "</text:span>" * len(names)
        return self._spans[look]

    def paragraph(self, para: Para, tab: float = 0) -> str:
        style = para.style
        layout = _borders(style, para.bar) if para.bar else ""
        if para.bar or para.entries or para.rtl or (para.left, para.right) != style.indents:
            left, right = _margins(style, para.bar, para.left, para.right)
            # In a right-to-left paragraph LibreOffice takes the left margin for the leading one.
            start, end = (right, left) if para.rtl else (left, right)
            hang = para.entries[-1].series.hang if para.marked else 0
            layout += (
                f' fo:margin-left="{length(start)}" fo:margin-right="{length(end)}"'
                f' fo:text-indent="{length(-hang)}"'
            )
        if para.after:
            layout += f' fo:margin-top="{length(style.before)}" fo:margin-bottom="{length(para.after)}"'
        if align := para.align or "right" * para.rtl:
            layout += f' fo:text-align="{align}"'
        layout += ' style:writing-mode="rl-tb"' * para.rtl
        layout += ' fo:keep-with-next="always"' * para.keep_with_next
        layout += ' fo:keep-together="always"' * para.keep_whole + ' fo:break-before="page"' * para.new_page
        if not layout and not tab:
            return style_name(style.name)
        stops = _CONTENTS_TAB.format(length(tab)) if tab else ""
        return self._name(
            f' style:family="paragraph" style:parent-style-name="{style_name(style.name)}">'
            f"<style:paragraph-properties{layout}>{stops}</style:paragraph-properties>"
        )

    def series(self, series: Series) -> str:
        levels = []
        for level in range(LIST_LEVELS):
            if series.kind == "number":
                tag, marker = "number", 'style:num-format="1" style:num-suffix="."'
            else:
                tag, marker = "bullet", f'text:bullet-char="{series.marker(level)}"'
            indent = series.indent_at(level)
            levels.append(
                f'<text:list-level-style-{tag} text:level="{level + 1}" {marker}>'
                '<style:list-level-properties text:list-level-position-and-space-mode="label-alignment">'
                f'<style:list-level-label-alignment text:label-followed-by="listtab"'
                f' text:list-tab-stop-position="{length(indent)}" fo:margin-left="{length(indent)}"'
                f' fo:text-indent="{length(-series.hang)}"/>'
                f"</style:list-level-properties></text:list-level-style-{tag}>"
            )
        return self._name(f">{''.join(levels)}", "text:list-style")

    def table(self, grid: Grid) -> str:
        side = "right" if grid.rtl else "left"
        return self._of(
            "table",
            f' style:width="{length(sum(grid.widths))}" table:align="{side}"'
            f' fo:margin-{side}="{length(grid.indent)}"'
            f' fo:margin-top="4pt" fo:margin-bottom="4pt" table:border-model="collapsing"'
            f' style:writing-mode="{"rl-tb" if grid.rtl else "lr-tb"}"',
        )

    def column(self, width: float) -> str:
        return self._of("table-column", f' style:column-width="{length(width)}"')

    def row(self, whole: bool) -> str:
        return self._of("table-row", f' fo:keep-together="{"always" if whole else "auto"}"')

    def cell(self, header: bool, padding: float) -> str:
        side, ground = length(padding), _ground(design.TABLE_HEADER_GROUND * header)
        return self._of(
            "table-cell",
            f' fo:border="0.5pt solid #{design.HAIRLINE}" fo:padding-top="3pt" fo:padding-bottom="3pt"'
            f' fo:padding-left="{side}" fo:padding-right="{side}"{ground}',
        )

    def frame(self, parent: str) -> str:
        return self._name(f' style:family="graphic" style:parent-style-name="{parent}">')
