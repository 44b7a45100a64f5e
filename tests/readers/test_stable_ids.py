"""A message has the same id in every export that holds it."""

import pytest

from chatbinder.model import Message, Text
from chatbinder.readers.shared.tree import chain
from tests.support.reading import read

ASKED = [(1, "Why is  rye dense?"), (2, "More"), (3, "More")]


def gemini(asked, **more):
    return [
        {
            "header": "Gemini Apps",
            "title": f"Prompted {words}",
            "time": f"2026-03-02T09:0{minute}:07.812Z",
            "safeHtmlItem": [{"html": "<p>So.</p>"}],
            **more,
        }
        for minute, words in reversed(asked)
    ]


def gemini_html(asked):
    cards = (
        '<div class="outer-cell mdl-cell"><div class="mdl-grid"><div class="header-cell mdl-cell">'
        '<p class="mdl-typography--title">Gemini Apps<br></p></div><div class="content-cell mdl-cell">'
        f"Prompted&nbsp;{' '.join(words.split())}<br>Mar 2, 2026, 10:0{minute}:07 AM CET<br><p>So.</p>"
        "</div></div></div>"
        for minute, words in reversed(asked)
    )
    return f"<html><body>{''.join(cards)}</body></html>"


def copilot(asked, seconds=":07"):
    rows = (
        f"Rye,2026-03-02T09:0{minute}{seconds},{author},{text}\n"
        for minute, words in reversed(asked)
        for author, text in (("AI", "So."), ("Human", words))
    )
    return "Conversation,Time,Author,Message\n" + "".join(rows)


def grok_on_x(asked):
    items = (
        {"chatId": "7", "createdAt": f"2026-03-02T09:0{minute}:07Z", "sender": sender, "message": text}
        for minute, words in asked
        for sender, text in (("User", words), ("Agent", "So."))
    )
    return [{"grokChatItem": item} for item in items]


def perplexity(asked):
    entries = [
        {"query": words, "answer": "So.", "created_at": f"2026-03-02T09:0{n}:07Z"} for n, words in asked
    ]
    return {"context_uuid": "7", "entries": entries}


def ids(export):
    (chat,) = read(export).conversations
    return list(chat.messages)


@pytest.mark.parametrize("log", [gemini, gemini_html, copilot, grok_on_x, perplexity])
def test_ids_survive_a_log_losing_its_start_or_its_end(log):
    whole = ids(log(ASKED))
    assert len(whole) == 6
    assert (ids(log(ASKED[1:])), ids(log(ASKED[2:])), ids(log(ASKED[:1]))) == (
        whole[2:],
        whole[4:],
        whole[:2],
    )


def test_every_form_of_geminis_log_gives_the_same_ids():
    linked = gemini(ASKED, details=[{"url": "https://gemini.google.com/app/00ff00ff00ff00ff"}])
    assert ids(gemini(ASKED)) == ids(linked) == ids(gemini_html(ASKED))


def test_copilots_ids_survive_a_spreadsheet_dropping_the_seconds():
    assert ids(copilot(ASKED, seconds="")) == ids(copilot(ASKED))


def test_a_repeated_id_is_numbered_by_its_repetition_not_by_its_place():
    tree = chain(Message(id_, "user", [Text("Hi")]) for id_ in ("b", "a#2", "a", "c", "a", "a", ""))
    assert list(tree.messages) == ["b", "a#2", "a", "c", "a#2#2", "a#3", "#7"]
