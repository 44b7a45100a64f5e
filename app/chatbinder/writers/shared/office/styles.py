"""The design as the named styles of a word processor. Names are Word's; lengths are in points."""

from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from chatbinder.writers.shared import design

# Every Office has these, and LibreOffice ships twins of the first two.
TEXT_FONT = "Calibri"
SERIF_FONT = "Cambria"
CODE_FONT = "Consolas"
COMPLEX_FONT = "Arial"

BAR_WIDTH = 2.25
# From a bar, or from the side of a ground, to the text.
GAP = 7
# Above and below text on a ground.
GROUND_PADDING = 4
INSET = 9
TABLE_SIZE = 10


@dataclass(frozen=True, slots=True)
class Style:
    """A paragraph style with every value filled in, inherited or not."""

    name: str
    parent: str = ""
    font: str = TEXT_FONT
    size: float = design.BODY_SIZE
    colour: str = design.INK
    bold: bool = False
    line_height: float = 1.1
    # Between two paragraphs, the larger of these counts.
    before: float = 0
    after: float = 0
    indent: float = 0
    align: str = ""
    # Colours, or empty.
    ground: str = ""
    bar: str = ""
    rule_below: bool = False
    keep_with_next: bool = False
    new_page: bool = False
    # From 1; 0 for what is not a heading.
    outline: int = 0

    @property
    def indents(self) -> tuple[float, float]:
        """Left and right. Text on a ground stands in from both sides."""
        return self.indent, self.indent if self.ground else 0


@dataclass(frozen=True, slots=True)
class CharacterStyle:
    name: str
    font: str = ""
    size: float = 0
    colour: str = ""
    ground: str = ""
    regular: bool = False
    underline: bool = False
    raised: bool = False


_CHARACTER_STYLES = (
    CharacterStyle("Hyperlink", colour=design.LINK, underline=True),
    CharacterStyle("Inline Code", CODE_FONT, design.CODE_SIZE + 0.5, ground=design.CODE_GROUND),
    CharacterStyle("Heading Code", CODE_FONT),
    CharacterStyle("User", colour=design.USER),
    CharacterStyle("Assistant", colour=design.ASSISTANT),
    CharacterStyle("Detail", size=design.QUIET_SIZE, colour=design.QUIET, regular=True),
    CharacterStyle("Footnote Reference", raised=True),
)


# Content alone has no use for these, and their names would tell of a chat.
_OF_A_CHAT = ("Export Line", "Prompt", "User", "Assistant")


def scaled(size: float, scale: float) -> float:
    """Word knows sizes to half a point."""
    return max(1, round(size * scale * 2) / 2)


def table_style(rank: int) -> str:
    return "Chat Table" if rank else "Ruled Table"


def character_styles(rank: int, scale: float = 1) -> list[CharacterStyle]:
    return [
        replace(style, size=style.size and scaled(style.size, scale))
        for style in _CHARACTER_STYLES
        if rank or not style.name.startswith(_OF_A_CHAT)
    ]


@cache
def paragraph_styles(rank: int, font: str = TEXT_FONT, scale: float = 1) -> dict[str, Style]:
    """The styles by name, parents first. Above a message's headings stand `rank` others."""
    styles = {"Normal": Style("Normal", font=font)}

    def add(name: str, parent: str = "Normal", /, **changes: object) -> None:
        styles[name] = replace(styles[parent], name=name, parent=parent, **changes)  # type: ignore[arg-type]

    quiet = {"size": design.QUIET_SIZE, "colour": design.QUIET}
    heading = {"bold": True, "keep_with_next": True, "line_height": 1.0}
    title = {**heading, "size": design.TITLE_SIZE, "after": 4}
    speaker = {**heading, "size": design.SPEAKER_SIZE, "before": 18, "after": 5}
    ranks = [{**title, "new_page": True}, speaker][2 - rank :]
    ranks += [{**heading, "size": size, "before": 12, "after": 4} for size in design.HEADING_SIZES]
    code = {"font": CODE_FONT, "size": design.CODE_SIZE, "line_height": 1.0}

    add("Title", **title)
    add("Subtitle", **quiet, keep_with_next=True)
    add("Export Line", **quiet, rule_below=True, after=10)
    for level, changes in enumerate(ranks, 1):
        add(f"Heading {level}", **changes, outline=level)
    add("Facts", **quiet, keep_with_next=True)
    add("Body Text", before=6, after=6)
    add("List Paragraph", "Body Text", before=2, after=2)
    add("Prompt", "Body Text", indent=INSET, ground=design.USER_WASH, bar=design.USER)
    add("Prompt Code", "Prompt", **code)
    add("Prompt Equation", "Prompt", align="center")
    add("Quote", "Body Text", indent=INSET, colour=design.QUIET, bar=design.HAIRLINE)
    add("Quote List", "Quote", before=2, after=2)
    add("Callout", "Body Text", indent=INSET, bar=design.LINK)
    add("Callout List", "Callout", before=2, after=2)
    add("Panel Text", "Body Text", indent=INSET, bar=design.HAIRLINE)
    add("Panel List", "Panel Text", before=2, after=2)
    add("Panel Title", "Panel Text", **quiet, **heading, before=10)
    add("Note", "Body Text", **quiet, after=2)
    add("Note List", "Note", before=1, after=1)
    add("Source Code", "Body Text", **code, indent=INSET, ground=design.CODE_GROUND)
    add("Equation", "Body Text", align="center")
    add("Figure", "Body Text", line_height=1.0)
    add("Horizontal Line", size=2, rule_below=True, before=2, after=10)
    add("Table Text", size=TABLE_SIZE, line_height=1.0)
    add("Table Heading", "Table Text", bold=True, keep_with_next=True)
    add("Gap", size=6, line_height=1.0)
    add("Footnote Text", size=design.QUIET_SIZE, line_height=1.0, after=3)
    add("Header", **quiet)
    add("Footer", **quiet, align="center")
    add("TOC Heading", **heading, size=design.HEADING_SIZES[1], before=14, after=6)
    add("TOC 1", after=4)
    add("TOC 2", "TOC 1", indent=2 * INSET)
    return {
        name: replace(style, size=scaled(style.size, scale))
        for name, style in styles.items()
        if rank or not name.startswith(_OF_A_CHAT)
    }


class Edge(NamedTuple):
    """A line along one side of a paragraph, `gap` away from its text."""

    side: str
    width: float
    gap: float
    colour: str


def edges(style: Style, bar: Edge | None = None) -> list[Edge]:
    """A paragraph's borders, in the order that Word wants. `bar` stands in for the style's own."""
    sides = dict.fromkeys(("top", "left", "bottom", "right"), (0.0, 0.0, ""))
    if style.ground:
        # Word pads shading only as far as a border, so the ground gets one in its own colour.
        sides["top"] = sides["bottom"] = (0.5, GROUND_PADDING, style.ground)
        sides["left"] = sides["right"] = (0.5, GAP, style.ground)
    if style.rule_below:
        sides["bottom"] = (0.75, 6, design.HAIRLINE)
    if bar:
        sides[bar.side] = bar[1:]
    elif style.bar:
        sides["left"] = (BAR_WIDTH, GAP, style.bar)
    return [Edge(side, *line) for side, line in sides.items()]
