"""Perplexity: the account export, and both shapes that the Thread Exporter extension has written."""

from chatbinder.intake.layout import Places
from chatbinder.model import Conversation, Message, Notice
from chatbinder.readers.reader import Json, Origin, Reader
from chatbinder.readers.shared.assemble import assemble
from chatbinder.readers.shared.citations import cite_by_number, numbered_markers
from chatbinder.readers.shared.fields import as_dict, as_dicts, as_list, as_str, dig
from chatbinder.readers.shared.ids import id_from
from chatbinder.readers.shared.ordering import in_time_order
from chatbinder.readers.shared.parts import answered, error_part, text_parts
from chatbinder.readers.shared.sources import distinct, source_of
from chatbinder.readers.shared.times import parse_time
from chatbinder.readers.shared.tree import chain
from chatbinder.titles import short_title

_TIME_KEYS = ("created_at", "timestamp", "entry_created_datetime", "updated_datetime")


def _recognises(value: Json) -> bool:
    if "context_uuid" in value and "entries" in value:
        return True
    return any(
        "query_str" in entry or "entry_uuid" in entry or {"query", "answer", "uuid"} <= entry.keys()
        for entry in _entries(value)
    ) or ("conversations" in value and "thread_id" in as_dict(value.get("metadata")))


def _entries(record: Json) -> list[Json]:
    return as_dicts(record.get("entries")) or as_dicts(record.get("conversations"))


def _read(record: Json, origin: Origin) -> Conversation:
    entries = in_time_order(_entries(record), _time)
    messages: list[Message] = []
    notices: list[Notice] = []
    for entry in entries:
        messages += _exchange(entry, notices)
    first = entries[0] if entries else {}
    about = as_dict(record.get("metadata")) | as_dict(record.get("thread_metadata"))
    title = record.get("context_title") or about.get("thread_title") or about.get("title")
    slug = as_str(first.get("thread_url_slug")) or _entry_id(first)
    return assemble(
        "perplexity",
        as_str(record.get("context_uuid") or about.get("thread_id") or first.get("context_uuid"))
        or _entry_id(first),
        short_title(as_str(title)) or None,
        chain(messages),
        created=parse_time(record.get("created_at") or about.get("created_at")),
        updated=parse_time(record.get("updated_at") or about.get("updated_at")),
        url=as_str(about.get("thread_url")) or (slug and f"https://www.perplexity.ai/search/{slug}"),
        project=as_str(record.get("collection_uuid")),
        notices=notices,
    )


def _entry_id(entry: Json) -> str:
    return as_str(entry.get("entry_uuid") or entry.get("backend_uuid") or entry.get("uuid"))


def _time(entry: Json) -> float | None:
    return next(filter(None, (parse_time(entry.get(key)) for key in _TIME_KEYS)), None)


def _exchange(entry: Json, notices: list[Notice]) -> list[Message]:
    """An entry is a question and its answer, with one time for both."""
    blocks = as_dicts(entry.get("blocks"))
    text = as_str(entry.get("answer")) or _answer_in(blocks)
    results = as_dicts(entry.get("sources")) or [
        result for block in blocks for result in as_dicts(dig(block, "web_result_block", "web_results"))
    ]
    sources = [source_of(result) for result in results]
    # The markers stay: with no list to check them against, one cannot be told from an index such as a[1].
    if not sources and any(numbered_markers(text)):
        notices.append(Notice("no_sources"))
    parts = cite_by_number(text, sources)
    if entry.get("query_status") == "FAILED":
        parts.append(error_part("FAILED"))
    query, time = as_str(entry.get("query") or entry.get("query_str")), _time(entry)
    id_ = _entry_id(entry) or id_from(time, query)
    model = as_str(entry.get("display_model") or entry.get("model"))
    return [
        Message(id_, "user", text_parts(query), time=time),
        Message(f"{id_}-answer", "assistant", answered(parts), None, time, model, distinct(sources)),
    ]


def _answer_in(blocks: list[Json]) -> str:
    # The block used as "ask_text" is the whole answer; the others then repeat it section by section.
    whole = [block for block in blocks if block.get("intended_usage") == "ask_text" and _markdown(block)]
    return "\n\n".join(dict.fromkeys(filter(None, map(_markdown, whole or blocks))))


def _markdown(block: Json) -> str:
    markdown = as_dict(block.get("markdown_block"))
    return as_str(markdown.get("answer")) or "".join(map(as_str, as_list(markdown.get("chunks"))))


READER = Reader(
    "perplexity",
    _recognises,
    _read,
    wrapper="conversations",
    places=Places(account=r"user-data-[^/]*\.xlsx$"),
)
