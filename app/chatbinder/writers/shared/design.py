"""The visual design of every rendered format: colours as RRGGBB, sizes in points.

A page has a title block (the title, one quiet line of details, the export line, a hairline). Each turn opens
with the speaker's name in their colour and the time in quiet type. A prompt lies on a pale wash with a bar
in the person's colour on its leading side; an answer is plain body text. Panels have a small title and a
grey bar; code lies on a pale ground.
"""

from dataclasses import dataclass

from chatbinder.options import Options

INK = "1F2328"
QUIET = "5C6570"
HAIRLINE = "D5D9DE"
LINK = "1A5FA8"
USER = "9A4A1F"
USER_WASH = "FAF4EC"
ASSISTANT = "1F5F5B"
CODE_GROUND = "F3F5F7"
TABLE_HEADER_GROUND = "ECF1F0"
# By the names that the stylesheets and Typst's template know them by.
COLOURS = {
    "ink": INK,
    "quiet": QUIET,
    "hairline": HAIRLINE,
    "link": LINK,
    "user": USER,
    "user-wash": USER_WASH,
    "assistant": ASSISTANT,
    "code-ground": CODE_GROUND,
    "table-header-ground": TABLE_HEADER_GROUND,
}
# The colour of a callout's bar and title, by its kind.
CALLOUTS = {"note": LINK, "tip": "1E7040", "important": "6B3FA0", "warning": "8A5A00", "caution": "B3261E"}

TITLE_SIZE = 22
SPEAKER_SIZE = 11
# Of a message's own headings, at levels 1 to 6.
HEADING_SIZES = (16, 14, 12, 11, 10.5, 10.5)
BODY_SIZE = 10.5
CODE_SIZE = 9
QUIET_SIZE = 9
POINTS_PER_PIXEL = 0.75
# By whether the task is done.
TASK_MARKS = {True: "☑", False: "☐"}

# Width and height.
PAPER = {"a4": (595.3, 841.9), "letter": (612.0, 792.0), "a5": (419.5, 595.3)}
MARGIN = 64
_MARGINS = {"narrow": 40, "normal": MARGIN, "wide": 92}
_TEXT_SIZES = (6, 24)


@dataclass(frozen=True, slots=True)
class Page:
    """The person's own look."""

    width: float
    height: float
    margin: float
    # Every size of type is multiplied by this.
    scale: float

    @property
    def text_width(self) -> float:
        return self.width - 2 * self.margin

    @property
    def text_height(self) -> float:
        return self.height - 2 * self.margin


def page_of(options: Options) -> Page:
    least, most = _TEXT_SIZES
    size = min(max(options.text_size, least), most) if options.text_size else BODY_SIZE
    margin = _MARGINS[options.margins] * (0.75 if options.paper == "a5" else 1)
    return Page(*PAPER[options.paper], margin, size / BODY_SIZE)
