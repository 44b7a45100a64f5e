"""The visual design of every rendered format: colours as RRGGBB, sizes in points.

A page has a title block (the title, one quiet line of details, the export line, a hairline). Each turn opens
with the speaker's name in their colour and the time in quiet type. A prompt lies on a pale wash with a bar
in the person's colour on its leading side; an answer is plain body text. Panels have a small title and a
grey bar; code lies on a pale ground.
"""

INK = "1F2328"
QUIET = "5C6570"
HAIRLINE = "D5D9DE"
LINK = "1A5FA8"
USER = "9A4A1F"
USER_WASH = "FAF4EC"
ASSISTANT = "1F5F5B"
CODE_GROUND = "F3F5F7"
TABLE_HEADER_GROUND = "ECF1F0"

TITLE_SIZE = 22
SPEAKER_SIZE = 11
# Of a message's own headings, at levels 1 to 6.
HEADING_SIZES = (16, 14, 12, 11, 10.5, 10.5)
BODY_SIZE = 10.5
CODE_SIZE = 9
QUIET_SIZE = 9

# Width and height.
PAPER = {"a4": (595.3, 841.9), "letter": (612.0, 792.0)}
MARGIN = 64
