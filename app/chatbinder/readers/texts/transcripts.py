"""An exporter's transcript, or the text of a chat's page, cut at its labels."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from chatbinder.markup.prose import fence_spans
from chatbinder.model import Conversation, Message, Notice, Part, Role, ToolCall
from chatbinder.patterns import regex
from chatbinder.readers.pages.sites import chat_at, site_at
from chatbinder.readers.shared.assemble import assemble
from chatbinder.readers.shared.markdown import unquoted
from chatbinder.readers.shared.parts import text_parts
from chatbinder.readers.shared.splitting import split_pictures, split_thought
from chatbinder.readers.shared.stretches import between
from chatbinder.readers.shared.times import parse_time
from chatbinder.readers.shared.tree import chain
from chatbinder.readers.texts.damage import repaired
from chatbinder.readers.texts.debris import cited
from chatbinder.readers.texts.styles import ASSISTANTS, BLANK, STYLES, Style

_OPENING = 4000
_FRONT_MATTER = regex(r"\A--- *\n((?:[\w-]++:.*\n|[ \t-]++\S.*\n| *\n)+?)---[ \t]*(?:\n|\Z)")
_FIELD = regex(r"^([\w-]+):(.*)$", re.M)
_BLANK_LINES = regex(rf"\A(?:{BLANK}*+\n)+")
_TITLE = regex(rf"^#{BLANK}(?:Title:{BLANK})?(.+)\n?", re.M)
# An exporter's own lines. "User" may hold an e-mail address.
_HEADER_LINE = regex(
    r"""^(?:\*\*(?:User|Created|Updated|Exported|Link):\*\*.*
          |(?:Created|Last[ ]Updated|Chat[ ]URL|Exported):[ \xa0].*
          |_Exported[ ]on[ ].*|<!--.*-->|---+)[ \t]*$""",
    re.X | re.M,
)
_ADDRESS = regex(r"https://[^\s\"'()\[\]]+")
_FOOTER = regex(
    r"""^(?:Powered[ ]by[ ]\[?\w+[ ]Exporter\b.*\s*\Z
          |(?:ChatGPT|Gemini|Claude[ ]is[ ]AI[ ]and|Claude)[ ]can[ ]make[ ]mistakes\b(?s:.{0,600})\Z)""",
    re.X | re.M,
)
_SIDEBAR = regex(r"^(?:Skip to content|Chat history|New chat|Recents)$", re.M | re.I)
_STAMP = regex(
    r"""\A(?:<time[ ]datetime="(?P<time>[^"]+)".*</time>
           |\d{1,4}[./-]\d\d?[./-]\d{1,4},?[ ]\d\d?:\d\d:\d\d(?:\s[AP]M)?)(?:[ \t]*(?:\n|\Z))+""",
    re.X,
)
_THOUGHT_FOR = regex(r"\A(?:> )?Thought for [\w ]{1,30}(?:\n|\Z)(?: *\n)*")
_UID = regex(r"^<!--\sUID:\s([\w-]+)\s--> *$", re.M)
_LABEL_TIME = regex(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d(?::\d\d)?Z")
_LABEL_MODEL = regex(r"Agent \((?:model )?([a-zA-Z][\w.:/-]*)")
_CODE_BUTTONS = regex(r"^[\w+#-]{1,20}?\n?Copy(?:\n?Edit| code)$\n?", re.M)
_PERPLEXITY_LOGO = regex(r"\A<img src=\"[^\"]*pplx-full-logo[^>]*>\s*")
_PERPLEXITY_TURN = regex(rf"(?:\A|^--- *\n *\n)#{BLANK}(.+)$", re.M)
_PERPLEXITY_MARKS = regex(r'^<div [^<>]*>⁂</div> *$|<span style="display:none">[\[\]^\d_]*</span>', re.M)


def front_matter(text: str) -> tuple[dict[str, str], str]:
    found = _FRONT_MATTER.match(text, 0, _OPENING)
    fields = {name: value.strip() for name, value in _FIELD.findall(found[1])} if found else {}
    return (fields, _BLANK_LINES.sub("", text[found.end() :])) if found and fields else ({}, text)


def trimmed(text: str) -> str:
    """Its first line keeps its indent."""
    return _BLANK_LINES.sub("", text).rstrip()


def outside_fences(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    """A fence that a prompt left open does not hide the rest of the chat."""
    matches = list(pattern.finditer(text))
    spans = fence_spans(text + "\n") if matches else ()
    edges = [edge for span in spans if span[1] <= len(text) for edge in span]
    return [found for found in matches if bisect_right(edges, found.start()) % 2 == 0]


def answer_of(id_: str, text: str, notices: list[Notice]) -> Message:
    """Markdown that came through a clipboard or an exporter."""
    mended = repaired(text)
    if mended != text:
        notices.append(Notice("formulas_repaired"))
    message = Message(id_, "assistant", [])
    message.parts = split_thought(mended, lambda words: cited(words, message.sources))
    return message


def read_transcript(text: str, strictly: bool = False) -> Conversation | None:
    fields, body = front_matter(text)
    if logo := _PERPLEXITY_LOGO.match(body):
        return _perplexity(body[logo.end() :])
    for style in STYLES:
        if strictly and style.is_loose:
            continue
        labels = outside_fences(style.labels(), body)
        if style.runs_on and labels and _TITLE.sub("", body[: labels[0].start()], count=1).strip():
            continue
        roles = {label.lastgroup for label in labels}
        is_signed = style.sign and re.search(style.sign, text[:_OPENING], re.M)
        is_said = style.is_page and any("said" in label[0] and label["assistant"] for label in labels)
        if (labels and is_signed) or is_said or roles >= {"user", "assistant"}:
            return _conversation(style, fields, body, labels)
    return None


def _conversation(
    style: Style, fields: dict[str, str], text: str, labels: list[re.Match[str]]
) -> Conversation:
    notices: list[Notice] = []
    head, *bodies, last = between(text, labels)
    title, opening = _head(style, head, labels[0], notices)
    bodies.append(_without_rule(_FOOTER.sub("", last)) if _FOOTER.search(last) else last)
    first: Role = "user" if labels[0]["assistant"] else "assistant"
    messages = [_message(style, first, "", opening, notices)]
    messages += [
        _message(style, label.lastgroup, label[0], body, notices)
        for label, body in zip(labels, bodies, strict=True)
    ]
    # Only the exporter's own lines say where the chat is from: a prompt may link to another one.
    addresses = _ADDRESS.findall(" ".join([*fields.values(), *_HEADER_LINE.findall(head)]))
    address = next(filter(site_at, addresses), "")
    site, (id_, url) = site_at(address), chat_at(address)
    speakers = [label[0] for label in labels[:4] if label["assistant"]]
    named = (key for speaker in speakers for name, key in ASSISTANTS.items() if name in speaker)
    conversation = assemble(
        site.platform if site else style.platform or fields.get("provider") or next(named, ""),
        id_ or fields.get("conversation_id", "").strip("\"'"),
        title or fields.get("title", "").strip("\"'") or None,
        chain(messages),
        created=parse_time(fields.get("create_time", "").strip("\"'")),
        url=url,
        notices=notices,
    )
    conversation.secondhand = True
    return conversation


def _head(style: Style, head: str, first: re.Match[str], notices: list[Notice]) -> tuple[str, str]:
    """The title, and whatever of a message stands before the first label."""
    if style.is_page:
        notices.append(Notice("plain_copy"))
        if head.strip() and (first["user"] or _SIDEBAR.search(head)):
            notices.append(Notice("skipped_opening"))
            return "", ""
        return "", head
    head = _HEADER_LINE.sub("", head).strip()
    title = _TITLE.match(head)
    return (title[1].strip(), head[title.end() :]) if title else ("", head)


def _without_rule(text: str) -> str:
    text = text.rstrip()
    return text.removesuffix("---").rstrip() if text.endswith("\n---") else text


def _message(style: Style, role: str | None, label: str, text: str, notices: list[Notice]) -> Message:
    uid = _UID.search(text) if style.quoted else None
    if style.ruled or style.quoted:
        text = _without_rule(text)
    if style.quoted:
        text = unquoted(_UID.sub("", text))
    if style.is_page:
        text = _CODE_BUTTONS.sub("", text)
    text = trimmed(text)
    stamp = _STAMP.match(text)
    text = text[stamp.end() :] if stamp else text
    if role == "assistant":
        message = answer_of("", _THOUGHT_FOR.sub("", text), notices)
    elif role == "user":
        message = Message("", "user", split_pictures(text))
    else:
        aside: list[Part] = [ToolCall(label.strip("#: "), output=text)] if text else []
        message = Message("", "assistant", aside)
    time, model = _LABEL_TIME.search(label), _LABEL_MODEL.search(label)
    message.id = uid[1] if uid else "text"
    message.time = parse_time(time[0] if time else stamp and stamp["time"])
    message.model = model[1] if model and role == "assistant" else ""
    return message


def _perplexity(text: str) -> Conversation:
    notices: list[Notice] = []
    conversation = assemble("perplexity", "", None, chain(_exchanges(text, notices)), notices=notices)
    conversation.secondhand = True
    return conversation


def _exchanges(text: str, notices: list[Notice]) -> Iterator[Message]:
    """A question is a heading, after a rule. Where it has more paragraphs, they pass for the answer's."""
    questions = outside_fences(_PERPLEXITY_TURN, text)
    head, *answers = between(text, questions)
    yield answer_of("text", head, notices)
    for question, answer in zip(questions, answers, strict=True):
        yield Message("text", "user", text_parts(re.sub(r"\\([^\w\s])", r"\1", question[1].strip())))
        yield answer_of("text", _PERPLEXITY_MARKS.sub("", answer).strip(), notices)
