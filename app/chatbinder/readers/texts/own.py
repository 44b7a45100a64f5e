"""The Markdown that Chatbinder writes, in any of its languages, with one conversation or several."""

import re
from collections.abc import Iterator
from functools import cache

from chatbinder.locales import LANGUAGES, Labels
from chatbinder.model import Conversation, Notice
from chatbinder.patterns import regex
from chatbinder.readers import clipper
from chatbinder.readers.reader import Origin
from chatbinder.readers.shared.fields import as_str, embedded_json
from chatbinder.readers.shared.markdown import unescaped
from chatbinder.readers.shared.stretches import between
from chatbinder.readers.shared.times import parse_time
from chatbinder.readers.texts.styles import BLANK
from chatbinder.readers.texts.transcripts import front_matter, outside_fences, trimmed

_ANCHOR = regex(r'^<a id="conversation-\d+"></a> *\n *\n', re.M)
_HARD_BREAK = regex(r"(?<=\S)  $", re.M)


def _any_language(key: str, **values: str) -> str:
    return "|".join(re.escape(Labels(language)(key, **values)) for language in LANGUAGES)


@cache
def _opening() -> re.Pattern[str]:
    line = _any_language("exported", when="WHEN", zone="ZONE").replace("WHEN", ".+").replace("ZONE", "GMT.*")
    return re.compile(rf"# .*\n *\n(?:{line}) *\n")


@cache
def _headings() -> re.Pattern[str]:
    roles = f"(?P<user>{_any_language('user')})|{_any_language('assistant')}"
    return re.compile(rf"^##{BLANK}(?:{roles})(?: · (?P<when>.+))?{BLANK}*$", re.M)


def is_own(text: str) -> bool:
    return bool(_opening().match(front_matter(text)[1]))


def read_own(text: str, origin: Origin) -> Iterator[Conversation]:
    fields, text = front_matter(text)
    fields = {name: as_str(embedded_json(value)) for name, value in fields.items()}
    head, *parts = between(text, outside_fences(_ANCHOR, text))
    return (_conversation(part, fields, origin) for part in parts or [head])


def _conversation(text: str, fields: dict[str, str], origin: Origin) -> Conversation:
    headings = outside_fences(_headings(), text)
    head, *bodies = between(text, headings)
    messages = [
        {"role": "user" if heading["user"] else "assistant", "content": _HARD_BREAK.sub("", trimmed(body))}
        for heading, body in zip(headings, bodies, strict=True)
    ]
    title = unescaped(text.partition("\n")[0].removeprefix("# ")).strip()
    # Our JSON holds each turn as the same Markdown, so its reader finds the reasoning and the pictures.
    record = {"site": fields.get("platform"), "title": title, "url": fields.get("url"), "messages": messages}
    conversation = clipper.read(record, origin)
    quote = [line[2:] for line in head.split("\n") if line.startswith(">")]
    conversation.instructions = _HARD_BREAK.sub("", "\n".join(quote[1:])).strip()
    conversation.id = fields.get("id", "")
    conversation.created = parse_time(fields.get("created"))
    conversation.updated = parse_time(fields.get("updated"))
    if when := next((heading["when"] for heading in headings if heading["when"]), None):
        conversation.notices.append(Notice("unread_time", when))
    return conversation
