"""Listing, sparing and numbering the values that redaction finds."""

import hashlib

import msgspec

from chatbinder.options import Options
from chatbinder.transcript import Redactor, Value, combined, placeholders, remaining, survey, transcribe
from tests.support.chatgpt import chat
from tests.support.exporting import library_of

SECRET = hashlib.md5(b"invented").hexdigest()
REDACT = Options(redact=True)


def read(content):
    library = library_of(content)
    return library.load(library.find()[0].key)


def said(*texts):
    return read([chat(*texts)])


def test_each_conversation_gets_the_numbers_of_the_whole_export():
    first, second = said("a@example.org or b@example.org"), said("c@example.org", "B@example.org")
    values = combined(survey(conversation, REDACT) for conversation in (first, second))
    assert [(value.spelled[0], value.count) for value in values] == [("a", 1), ("b", 2), ("c", 1)]
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(values), type=list[Value]) == values
    spared = ["A@Example.org"]
    redactor = Redactor(spared=spared, numbers=placeholders(values, spared))
    turns = transcribe(second, REDACT, None, redactor).turns
    assert [turn.parts[0].text for turn in turns] == ["‹EMAIL-2›", "‹EMAIL-1›"]
    assert redactor.text("a@example.org, d@example.org") == "a@example.org, ‹EMAIL-3›"


def test_any_spelling_of_a_spared_value_stays_and_is_still_listed():
    redactor = Redactor(["Vex", "Ola Brandt"], ["020 7946 0958", SECRET, "vex@example.org", "ola_brandt"])
    text = f"+44 20 7946 0958, api_key = {SECRET}, vex@example.org, OLA BRANDT"
    assert redactor.text(f"{text}, Vex") == f"{text}, ‹WORD-1›"
    assert [value.kind for value in redactor.values] == ["PHONE", "KEY", "EMAIL", "WORD", "WORD"]


def test_a_secret_that_is_named_once_goes_wherever_it_stands():
    bare, named = said(f"Is {SECRET} safe?"), said(f"Is {SECRET} safe?", f"Set api_key = {SECRET}")
    (value,) = survey(named, REDACT)
    assert value.count == 2
    assert SECRET not in repr(transcribe(bare, REDACT, None, Redactor(numbers=placeholders([value]))))


def test_a_raw_message_keeps_its_own_fields_and_is_counted_once():
    use = {"name": "dial", "input": {"api_key": SECRET, "tries": 3}}
    message = {"id": "m", "role": "user", "content": "A user's content", "toolUses": [use]}
    message["attachments"] = [{"name": "film", "size": 4155550132}]
    redactor = Redactor(["user", "content"])
    (turn,) = transcribe(read([message]), REDACT, None, redactor).turns
    use["input"]["api_key"] = "‹KEY-1›"
    assert turn.original == message | {"content": "A ‹WORD-1›'s ‹WORD-2›"}
    assert [value.count for value in redactor.values] == [1, 1, 1]


def test_the_parts_of_a_listed_name_are_counted_where_they_would_remain():
    conversation = said("Ola Brandt wrote from ola@example.org", "OLA is kind. Thank Ola, and Vex.")
    options = Options(redact=True, redact_words=("Ola Brandt", "Vex"))
    left = remaining(["Ola", "Brandt", "Vex"], conversation, options)
    assert [(value.spelled, value.count) for value in left] == [("Ola", 2)]
