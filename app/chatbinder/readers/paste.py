"""The record of what was pasted, which the page can add to and correct.

A record is {"schema", "id", "title", "platform", "time", "notices", "messages": [{"role", "text"}]}.
A message's text is what a person would edit: a prompt as typed, an answer as Markdown. It may have an "id",
which keeps it left out, or in, when others around it are removed. A notice may be "about" a message, by its
id or its text's digest, and holds while the record has that message.
"""

from collections import defaultdict

from chatbinder.locales.labels import catalogue
from chatbinder.markup.opening import opening_words
from chatbinder.model import Attachment, Conversation, Gap, Message, Notice, Role
from chatbinder.readers.clipboard import REPAIRED, read_paste
from chatbinder.readers.documents import PASTE_SCHEMA
from chatbinder.readers.reader import Json
from chatbinder.readers.shared.assemble import assemble
from chatbinder.readers.shared.fields import as_dicts, as_str
from chatbinder.readers.shared.splitting import split_pictures, split_thought
from chatbinder.readers.shared.times import parse_time
from chatbinder.readers.shared.tree import chain
from chatbinder.readers.texts.debris import cited
from chatbinder.readers.texts.editable import digest, editable
from chatbinder.readers.texts.text import markup_in, tidied

# These ask for the text to be checked, so a correction answers them.
_ABOUT_WORDS = ("formulas_repaired", "formula_lost", "plain_copy", "unknown_site")


def paste_record(flavours: dict[str, str], onto: Json | None = None, role: Role | None = None) -> Json:
    """A new record, or `onto` with the paste at its end. `role` counts where the paste is one message."""
    conversation = read_paste(flavours)
    branch = conversation.branch()
    messages = [{"role": message.role, "text": editable(message)} for message in branch]
    notices = _notices_by_message(conversation)
    title = "" if conversation.derived_title else conversation.title
    if len(branch) == 1 and role == "user" and (typed := tidied(flavours.get("text/plain", "")).rstrip()):
        messages, notices, title = [{"role": "user", "text": typed}], [[]], ""
    elif len(branch) == 1:
        # Only a first paste gives its heading up for the title.
        heading = f"# {title}\n\n" if onto and title else ""
        messages = [{"role": role or branch[0].role, "text": heading + messages[0]["text"]}]
    noted = [
        _noted(notice, digest(message["text"]))
        for message, its_notices in zip(messages, notices, strict=True)
        for notice in its_notices
    ]
    record = onto or {
        "schema": PASTE_SCHEMA,
        "id": conversation.id,
        "title": title,
        "platform": conversation.platform,
    }
    return record | {
        "notices": [*record.get("notices", ()), *noted],
        "messages": [*record.get("messages", ()), *messages],
    }


def _notices_by_message(conversation: Conversation) -> list[list[Notice]]:
    """One that is about formulas goes to the messages that have some, and any other to all."""
    branch = conversation.branch()
    has_formula = ["formula" in markup_in(editable(message)) for message in branch]
    found, has_any = [], any(has_formula)
    for message, has in zip(branch, has_formula, strict=True):
        is_spared = has_any and not has
        notices = [each for each in conversation.notices if not (is_spared and each == REPAIRED)]
        notices += [part.notice for part in message.parts if isinstance(part, Gap)]
        notices += [Notice("missing_file", one.name) for one in message.parts if isinstance(one, Attachment)]
        found.append(notices)
    return found


def record_again(conversation: Conversation) -> Json:
    """The record of a conversation that was pasted. A title that its words gave is left for them to give."""
    branch = conversation.branch()
    is_derived = conversation.derived_title or conversation.title == opening_words(branch[0])
    about = conversation.notices_about or {}
    placed = {notice for notices in about.values() for notice in notices}
    noted = [_noted(notice) for notice in conversation.notices if notice not in placed]
    noted += [
        _noted(notice, digest(editable(message)) if notice.code in _ABOUT_WORDS else message.id)
        for message in branch
        for notice in about.get(message.id, ())
    ]
    return {
        "schema": PASTE_SCHEMA,
        "id": conversation.id,
        "title": "" if is_derived else conversation.title,
        "platform": conversation.platform,
        "time": conversation.created,
        "notices": noted,
        "messages": [{"id": each.id, "role": each.role, "text": editable(each)} for each in branch],
    }


def _noted(notice: Notice, about: str = "") -> Json:
    return {"code": notice.code, "detail": notice.detail, "about": about}


def read_record(record: Json) -> Conversation:
    about: defaultdict[str, list[Notice]] = defaultdict(list)
    for each in as_dicts(record.get("notices")):
        if (code := as_str(each.get("code"))) in catalogue("en", "notices"):
            about[as_str(each.get("about"))].append(Notice(code, as_str(each.get("detail"))))
    items = as_dicts(record.get("messages"))
    messages = [_message(as_str(item.get("id")) or f"paste-{at}", item) for at, item in enumerate(items, 1)]
    each_ones = [
        list(dict.fromkeys(about[digest(as_str(item.get("text")))] + about[message.id]))
        for message, item in zip(messages, items, strict=True)
    ]
    notices = about[""] + [notice for its in each_ones for notice in its]
    title, platform = as_str(record.get("title")).strip(), as_str(record.get("platform"))
    id_, time = as_str(record.get("id")), parse_time(record.get("time"))
    conversation = assemble(platform, id_, title or None, chain(messages), created=time, notices=notices)
    conversation.notices_about = {one.id: its for one, its in zip(messages, each_ones, strict=True) if its}
    if not conversation.title and conversation.messages:
        conversation.title = opening_words(conversation.branch()[0])
    return conversation


def _message(id_: str, item: Json) -> Message:
    text = as_str(item.get("text"))
    message = Message(id_, "user" if item.get("role") == "user" else "assistant", [])
    if message.role == "user":
        message.parts = split_pictures(text)
    else:
        message.parts = split_thought(text, lambda words: cited(words, message.sources, any_link=True))
    # Two answers in a row stay two, to be ticked apart. A whole turn cannot add listed sources to cited ones.
    message.whole_turn = bool(message.parts) and not message.sources
    return message
