"""Looking at what a reader made of a conversation."""

import base64

from chatbinder.model import Gap, Notice, Text
from chatbinder.options import Options
from chatbinder.transcript.transcribe import transcribe

DOT_BASE64 = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
DOT = base64.b64decode(DOT_BASE64)
DOT_ADDRESS = f"data:image/png;base64,{DOT_BASE64}"


def turns(conversation):
    """The shown branch's turns, with reasoning and tool details."""
    return transcribe(conversation, Options(reasoning=True, tool_details=True)).turns


def dialogue(conversation):
    """Each turn's role and the words of its text parts."""
    return [
        (turn.role, "\n\n".join(part.text for part in turn.parts if isinstance(part, Text)))
        for turn in turns(conversation)
    ]


def last_parts(conversation):
    return turns(conversation)[-1].parts


def notice_codes(conversation):
    return [notice.code for notice in conversation.notices]


def gap(code, detail=""):
    return Gap(Notice(code, detail))
