"""The limits on input. Each is above what people really bring; docs/inputs.md says what happens past it."""

MIB = 1024 * 1024

# Deflate cannot pass about 1,030 to 1, and chat JSON stays under 50 to 1.
EXPANSION_RATIO = 500
# Small files of blanks or repeats do compress that well, and are harmless.
EXPANSION_FREE_BYTES = 64 * MIB
ARCHIVE_DEPTH = 4
ARCHIVE_MEMBERS = 500_000
CONVERSATION_BYTES = 256 * MIB
# Decoding JSON a few thousand levels deep kills a WebAssembly interpreter outright.
JSON_DEPTH = 900
MARKDOWN_DEPTH = 40
FORMULA_CHARACTERS = 20_000
FORMULA_DEPTH = 50
PICTURE_BYTES = 64 * MIB
PICTURE_PIXELS = 120_000_000
# A saved page with its pictures in it.
PAGE_BYTES = 200 * MIB
# Browsers stop nesting at 512.
PAGE_DEPTH = 1000
PAGE_ELEMENTS = 2_000_000
TEXT_BYTES = 64 * MIB
# Mermaid's own default.
DIAGRAM_CHARACTERS = 50_000
DIAGRAM_SECONDS = 10
SVG_CHARACTERS = 4 * MIB
SVG_DEPTH = 64
# Counting each as often as it is referred to.
SVG_ELEMENTS = 100_000
