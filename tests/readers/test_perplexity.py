import pytest

from chatbinder.model import Source
from tests.support.reading import read_one, read_zip, zipped
from tests.support.turns import dialogue, gap, last_parts, notice_codes, turns

PAGES = [{"url": "https://tea.test/1", "title": "Leaves"}, {"url": "https://tea.test/2", "title": "Water"}]


def entry(id_, query, answer, minute=0, **more):
    return {
        "entry_uuid": id_,
        "query": query,
        "answer": answer,
        "created_at": f"2026-06-01T10:0{minute}:00Z",
        **more,
    }


def official(*entries, title="Tea"):
    thread = {
        "context_uuid": "p1",
        "context_title": title,
        "updated_at": "2026-06-01T10:00:00Z",
        "mode": "COPILOT",
    }
    return {"conversations": [thread | {"entries": list(entries)}]}


def exported(answer, id_="t1"):
    exchange = {"uuid": "u", "query": "How hot?", "answer": answer, "model": "sonar", "sources": PAGES}
    metadata = {
        "thread_id": id_,
        "thread_title": "Heat",
        "thread_url": "https://www.perplexity.ai/search/heat",
    }
    return {"metadata": metadata, "conversations": [exchange]}


def test_entries_are_sorted_by_time_and_the_first_gives_the_address():
    chat = read_one(
        official(entry("e2", "Then?", "Pour.", 5, label="reject"), entry("e1", "First?", "Boil."))
    )
    assert [text for _, text in dialogue(chat)] == ["First?", "Boil.", "Then?", "Pour."]
    assert (chat.id, chat.url) == ("p1", "https://www.perplexity.ai/search/e1")
    assert chat.updated == chat.branch()[-1].time
    assert not any(message.model for message in chat.branch())


@pytest.mark.parametrize(
    ("title", "shown"),
    [
        ("", "Oolong?"),
        ("Two\nlines", "Two lines"),
        ("steep " * 900, "steep " * 9 + "steep…"),
        ("茶" * 900, "茶" * 60 + "…"),
    ],
)
def test_a_title_is_one_short_line(title, shown):
    assert read_one(official(entry("e", "Oolong?", "Yes."), title=title)).title == shown


@pytest.mark.parametrize(("answer", "codes"), [("Hot[1][3].", ["no_sources"]), ("Use `t[1]`.", [])])
def test_markers_without_sources_are_reported_and_never_linked(answer, codes):
    chat = read_one(official(entry("e", "Why [2]?", answer)))
    assert (dialogue(chat), notice_codes(chat)) == ([("user", "Why [2]?"), ("assistant", answer)], codes)
    assert not turns(chat)[-1].sources


def test_a_failed_entry_gets_a_placeholder():
    chat = read_one(official(entry("e", "Why?", "", query_status="FAILED")))
    assert last_parts(chat) == [gap("platform_error", "FAILED")]


@pytest.mark.parametrize(
    ("answer", "text", "first"),
    [
        ("Eighty[2], or less[1][2].", "Eighty [1], or less [2][1].", "Water"),
        ("Eighty [2, 1].", "Eighty [1][2].", "Water"),
        ("Costs $5[2] or $9.", "Costs $5 [1] or $9.", "Water"),
        ("`t[2]`, $t[2]$, \\(t[2]\\), [2](https://a.test) and [9].", None, "Leaves"),
    ],
)
def test_the_extension_cites_by_position_outside_code_formulas_and_links(answer, text, first):
    chat = read_one(exported(answer))
    turn = turns(chat)[-1]
    assert (turn.parts[0].text, turn.sources[0].title, len(turn.sources)) == (text or answer, first, 2)
    assert (chat.id, chat.title, turn.model) == ("t1", "Heat", "sonar")


@pytest.mark.parametrize("markdown", [{"answer": "Green[1]."}, {"chunks": ["Gre", "en[1]."]}])
def test_the_newer_extension_keeps_the_answer_in_blocks(markdown):
    blocks = [
        {"intended_usage": "ask_text_0_markdown", "markdown_block": {"answer": "Green"}},
        {"intended_usage": "ask_text", "markdown_block": markdown},
        {"web_result_block": {"web_results": [{"name": "Kinds", "url": "https://tea.test/k"}]}},
    ]
    entries = [{"query_str": "Which?", "display_model": "turbo", "blocks": blocks}]
    chat = read_one({"status": "success", "entries": entries, "thread_metadata": {"title": "Kinds"}})
    assert dialogue(chat) == [("user", "Which?"), ("assistant", "Green [1].")]
    assert (chat.title, turns(chat)[-1].model) == ("Kinds", "turbo")
    assert turns(chat)[-1].sources == [Source("https://tea.test/k", "Kinds")]


def test_a_zip_of_part_zips_is_opened():
    parts = {f"part{n}of2.zip": zipped({f"perplexity_{n}.json": exported("Hot.", f"t{n}")}) for n in (1, 2)}
    assert sorted(chat.id for chat in read_zip(parts).conversations) == ["t1", "t2"]
