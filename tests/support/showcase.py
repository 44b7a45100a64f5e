"""One invented conversation that holds everything a rendered format must handle."""

import io
import json
from functools import cache
from pathlib import Path

from PIL import Image as Pillow
from PIL import ImageDraw

from chatbinder.model import Artifact, Attachment, FileRef, Image, Source, Text, Thinking, ToolCall
from chatbinder.transcript.turns import Transcript, Turn
from tests.support.reading import zipped

TITLE = "Harbour Kite Day"
# 2026-03-14 09:30 UTC
START = 1773480600.0

PROMPT, STRUCTURE, MATH, SCRIPTS = (
    (Path(__file__).parent / "showcase_text" / name).read_text("utf-8").rstrip("\n")
    for name in ("prompt.txt", "structure.md", "math.md", "scripts.md")
)
MATH_PROMPT = "Show me the physics. My terminal printed a bell\x07, a null\x00 and \x1b[31mred\x1b[0m text."
SCRIPTS_PROMPT = "Announce it in every language.\n\nاكتب الإعلان بالعربية أيضًا من فضلك."
PICTURES_PROMPT = "Here are my sketches and the budget. Check the rules and draft a notice."
THINKING = "The crowd matters **most**, so I should check the rules first.\n\n- Height limit\n- Distance"
TOOL_INPUT, TOOL_OUTPUT = "print(sum([25, 140.5, 9.99]))", "175.49"
CITED = "Kites must stay below 60 metres.{} Keep well away from the crowd.{}"
SOURCES = [
    Source("https://rules.example.org/kites", "Rules for kites and balloons"),
    Source("https://safety.example.net/crowds", "Flying safely near crowds"),
]
NOTICE = "## Notice to visitors\n\nThe field opens at **ten**.\n\n- Dogs on leads\n- No drones"
BUDGET = b"item,cost\nline,25\n"
# Name, Pillow's format, size and sky colour. The first is wider than any page.
PICTURES = [
    ("field.png", "PNG", (1800, 500), "#BFE0F5"),
    ("delta.jpg", "JPEG", (320, 200), "#F7DFB5"),
    ("box.gif", "GIF", (160, 120), "#D5EBCB"),
    ("sled.webp", "WEBP", (240, 160), "#E6D5F2"),
]


@cache
def picture(kind="PNG", size=(320, 200), sky="#BFE0F5"):
    """A drawing of a kite, in one of Pillow's formats."""
    drawing = Pillow.new("RGB", size, sky)
    pen = ImageDraw.Draw(drawing)
    x, y, reach = size[0] // 2, size[1] // 3, size[1] // 4
    pen.line([(x, y), (x // 3, size[1])], "#333333", 2)
    pen.polygon([(x, y - reach), (x + reach, y), (x, y + 2 * reach), (x - reach, y)], "#C2452D")
    buffer = io.BytesIO()
    drawing.save(buffer, kind)
    return buffer.getvalue()


def showcase():
    """The conversation as writers get it, with reasoning, tool details and instructions on."""
    pictures = [Image(name, f"Sketch: {name}", FileRef.of(name, picture(*rest))) for name, *rest in PICTURES]
    budget = Attachment("budget.csv", "text/csv", len(BUDGET), FileRef.of("budget.csv", BUDGET))
    said = [
        [Text(PROMPT)],
        [Text(STRUCTURE)],
        [Text(MATH_PROMPT)],
        [Text(MATH)],
        [Text(SCRIPTS_PROMPT)],
        [Text(SCRIPTS)],
        [*pictures, Image("lost.png"), Text(PICTURES_PROMPT), budget],
        [
            Thinking(THINKING),
            ToolCall("python", TOOL_INPUT, TOOL_OUTPUT, "python"),
            ToolCall("web search"),
            Artifact("Visitor notice", NOTICE),
            Text(CITED.format("[1]", "[1][2]")),
        ],
    ]
    turns = [
        Turn(f"m{n}", ("user", "assistant")[n % 2], parts, START + 60 * n, "gpt-5" * (n % 2))
        for n, parts in enumerate(said)
    ]
    turns[-1].sources = list(SOURCES)
    return Transcript(
        "chatgpt",
        "showcase",
        TITLE,
        turns,
        url="https://chatgpt.com/c/showcase",
        created=START,
        updated=turns[-1].time,
        models=["gpt-5"],
        instructions="Use metric units.",
    )


def _message(role, content, recipient="all", name=None, **metadata):
    if isinstance(content, str):
        content = {"content_type": "text", "parts": [content]}
    if role == "assistant":
        metadata["model_slug"] = "gpt-5"
    return {
        "author": {"role": role, "name": name},
        "content": content,
        "recipient": recipient,
        "metadata": metadata,
    }


def _upload():
    names = [*(name for name, *_ in PICTURES), "lost.png"]
    pointers = [
        {"content_type": "image_asset_pointer", "asset_pointer": f"file-service://file-Sketch{n}"}
        for n in range(len(names))
    ]
    listed = [{"id": f"file-Sketch{n}", "name": name} for n, name in enumerate(names)]
    listed.append({"id": "file-Budget", "name": "budget.csv", "size": len(BUDGET), "mime_type": "text/csv"})
    content = {"content_type": "multimodal_text", "parts": [*pointers, PICTURES_PROMPT]}
    return _message("user", content, attachments=listed)


def _cited_answer():
    markers = ["\ue200cite\ue202turn0search0\ue201", "\ue200cite\ue202turn0search0\ue202turn0search1\ue201"]
    pages = [{"title": source.title, "url": source.url} for source in SOURCES]
    references = [
        {"type": "grouped_webpages", "matched_text": marker, "items": pages[:count]}
        for count, marker in enumerate(markers, 1)
    ]
    return _message("assistant", CITED.format(*markers), content_references=references)


def showcase_conversation():
    """The conversation as an item of ChatGPT's conversations.json."""
    canvas = json.dumps({"name": "Visitor notice", "type": "document", "content": NOTICE})
    created = {"textdoc_id": "d1", "textdoc_type": "document", "version": 1, "title": "Visitor notice"}
    talk = (PROMPT, STRUCTURE, MATH_PROMPT, MATH, SCRIPTS_PROMPT, SCRIPTS)
    messages = [
        *(_message(("user", "assistant")[n % 2], text) for n, text in enumerate(talk)),
        _upload(),
        _message(
            "assistant", {"content_type": "thoughts", "thoughts": [{"summary": "", "content": THINKING}]}
        ),
        _message("assistant", {"content_type": "code", "language": "unknown", "text": TOOL_INPUT}, "python"),
        _message("tool", {"content_type": "execution_output", "text": TOOL_OUTPUT}, name="python"),
        _message("assistant", canvas, "canmore.create_textdoc"),
        _message("tool", "Created.", name="canmore.create_textdoc", canvas=created),
        _cited_answer(),
    ]
    mapping = {"m0": {"id": "m0", "message": None, "parent": None, "children": []}}
    for n, message in enumerate(messages, 1):
        mapping[f"m{n - 1}"]["children"].append(f"m{n}")
        message |= {"id": f"m{n}", "create_time": START + 60 * n}
        mapping[f"m{n}"] = {"id": f"m{n}", "message": message, "parent": f"m{n - 1}", "children": []}
    return {
        "id": "showcase",
        "conversation_id": "showcase",
        "title": TITLE,
        "create_time": START,
        "update_time": START + 60 * len(messages),
        "current_node": f"m{len(messages)}",
        "mapping": mapping,
    }


def showcase_export():
    """The bytes of a ChatGPT export ZIP that holds the conversation and its files."""
    files = {f"file-Sketch{n}-{name}": picture(*rest) for n, (name, *rest) in enumerate(PICTURES)}
    return zipped(
        {"conversations.json": [showcase_conversation()], "file-Budget-budget.csv": BUDGET, **files}
    )
