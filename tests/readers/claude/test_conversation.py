import pytest

from chatbinder.model import Attachment, Gap, Image, Notice, Source, Text, Thinking, ToolCall
from tests.support.claude import NO_PARENT, chat, citation, result, said, text, use
from tests.support.reading import read_one, read_zip
from tests.support.shown import listed_titles, parts_of, texts_of


def answer(*blocks, **keys):
    return parts_of(read_one(chat("Hi", said(*blocks, **keys))))[1:]


def test_a_zip_with_only_conversations_is_known_by_its_content():
    (conversation,) = read_zip({"conversations.json": [chat("Hi", " Hello")]}).conversations
    assert (conversation.platform, conversation.url) == ("claude", "https://claude.ai/chat/c1")
    assert texts_of(conversation) == ["Hi", "Hello"]


def test_a_shuffled_array_with_no_links_is_ordered_by_time_and_prompt_first():
    record = chat("One", "Two", "Three", "Four", linked=False)
    one, two, three, four = record["chat_messages"]
    two["created_at"], four["created_at"] = one["created_at"], three["created_at"]
    record["chat_messages"] = [four, three, two, one]
    assert texts_of(read_one(record)) == ["One", "Two", "Three", "Four"]


@pytest.mark.parametrize("time", [None, "2026-06-01T10:00:00Z"])
def test_messages_that_time_cannot_tell_apart_keep_their_order(time):
    words = ["One", "Two", "Three", "Four"]
    assert (
        texts_of(read_one(chat(*(said(w, created_at=time, uuid=None) for w in words), linked=False))) == words
    )


def test_the_newest_branch_is_a_guess_unless_the_leaf_is_named():
    record = chat("Old", "Answer", said("Edited", parent_message_uuid=NO_PARENT), said(""), "More")
    guessed = read_one(record)
    assert (texts_of(guessed), guessed.notices) == (["Edited", "More"], [Notice("guessed_branch")])
    named = read_one({**record, "current_leaf_message_uuid": "m2"})
    assert (texts_of(named), named.notices) == (["Old", "Answer"], [])


def test_a_chat_of_blank_messages_is_empty():
    assert not read_one(chat(said("", text=""), said(" "))).messages


def test_the_web_apps_object_has_its_words_in_content_and_names_model_and_project():
    record = chat(said("Hi", text=""), "Hello", model="claude-x", is_starred=True, project_uuid="p1")
    project = {"uuid": "p1", "name": "Garden", "prompt_template": "Be brief.", "docs": []}
    for members in ({"projects.json": [project]}, {"projects/p1.json": project}):
        conversation, _ = read_zip({"chat.json": record, **members}).conversations
        assert (conversation.project, conversation.instructions) == ("Garden", "Be brief.")
    assert (conversation.starred, conversation.branch()[1].model) == (True, "claude-x")


def test_content_is_preferred_to_the_text_that_flattens_it():
    thinking = {"type": "thinking", "thinking": "Hmm."}
    assert answer(thinking, "Hello", text="Hmm.Hello") == [Thinking("Hmm."), Text("Hello")]


@pytest.mark.parametrize(
    "notice",
    ["This block is not supported on your current device yet.", "Viewing artifacts isn’t possible here."],
)
def test_text_serves_where_content_is_blank_and_loses_its_notices(notice):
    assert answer("", text=f"One\n\n```\n{notice}\n```\n\nTwo") == [Text("One\n\nTwo")]


@pytest.mark.parametrize(
    ("blocks", "expected"),
    [
        (
            [{"type": "thinking", "thinking": "", "summaries": [{"summary": "Weighed it"}]}],
            [Thinking("Weighed it")],
        ),
        ([{"type": "thinking", "thinking": "Secret", "thinking_hidden": True}], []),
        ([{"type": "voice_note", "title": "Memo", "text": "Ahoy"}], [Text("**Memo**\n\nAhoy")]),
        ([{"type": "token_budget"}, {"type": "flag", "flag": "risk"}], []),
        ([{"type": "image", "file_uuid": "f1"}], [Image("image")]),
        ([{"type": "scent", "data": "x"}] * 2, [Gap(Notice("unknown_content", "scent ×2"))]),
        ([use("repl", {"code": "1+1"}), result(text("2"))], [ToolCall("Analysis", "1+1", "2", "javascript")]),
        ([use("tides", None)], [ToolCall("tides")]),
        ([use("tides", {}, hidden_in_chat=True), result(text("x"))], []),
        ([use("memory_read", {"path": "/a"}), result(text("Lives in Ely"))], [ToolCall("memory_read")]),
        (
            [result(text("Late"), name="tides", is_error=True)],
            [ToolCall("tides", output="Late", is_error=True)],
        ),
        (
            [use("a", {}, id="1"), use("b", {}, id="2"), result(text("B"), tool_use_id="2")],
            [ToolCall("a"), ToolCall("b", output="B")],
        ),
        (
            [use("a", {}), text("So"), use("b", {}), use("c", {}), result(text("B")), result(text("C"))],
            [ToolCall("a"), Text("So"), ToolCall("b", output="B"), ToolCall("c", output="C")],
        ),
    ],
)
def test_each_kind_of_block(blocks, expected):
    assert answer(*blocks) == expected


def test_injected_memories_are_counted_and_never_kept():
    injected = {"type": "injected_prompt_block", "prompt": "Lives in Ely"}
    conversation = read_one(chat(said(injected, "Hi", injected, text="Lives in Ely Hi")))
    assert "Ely" not in repr(conversation)
    assert conversation.notices == [Notice("skipped_content", "injected_prompt_block ×2")]


def test_each_upload_is_named_once():
    attachments = [
        {"file_name": "notes.pdf", "file_type": "pdf", "file_size": 9, "extracted_content": "Beds"}
    ]
    names = ["notes.pdf", "kite.png", "kite.png", "plan.pdf"]
    files = [{"file_name": name, "file_uuid": f"f{n}"} for n, name in enumerate(names)]
    assert answer(
        {"type": "document", "title": "plan.pdf"}, attachments=attachments, files=files, files_v2=files
    ) == [
        Attachment("notes.pdf", "application/pdf", 9, text="Beds"),
        Image("kite.png"),
        Image("kite.png"),
        Attachment("plan.pdf", "application/pdf"),
    ]


def test_a_long_paste_is_the_prompt():
    paste = {"file_name": "", "file_type": "txt", "extracted_content": "Long text"}
    (part,) = parts_of(read_one(chat(said("", attachments=[paste]))))
    assert (part.pasted, part.text) == (True, "Long text")


@pytest.mark.parametrize(
    "case",
    [
        " Kites need wind.^@ Yes",
        "Kites ne^ed@ wind",
        "Kites@ ^need",
        "About 3^.5@ m",
        "风筝^@需要风",
        "**Bold*^*@ word",
        "Run `a ^b`@ now",
        "See [the ^club](https://e.org/a)@ now",
        "So $a ^+ b$@ holds",
        "It costs $5^@ or $6",
        "| a | b@ |^\n",
    ],
)
def test_a_citation_moves_from_its_offset_to_a_place_where_it_harms_nothing(case):
    at = case.replace("@", "").index("^")
    (cited,) = texts_of(
        read_one(chat(said(text(case.replace("^", "").replace("@", ""), citation(at)), sender="assistant")))
    )
    assert cited == case.replace("^", "").replace("@", "{example.org}").strip()


def test_a_citation_is_clamped_and_takes_its_title_from_the_search():
    hit = {"type": "knowledge", "title": "Kites", "url": "https://example.org/k", "text": "Scraped"}
    call, words = answer(
        use("web_search", {"query": "kites"}), result(hit), text("Fly.", citation(99), citation(99))
    )
    assert call == ToolCall("web_search", "kites", "Kites https://example.org/k")
    assert [(c.at, c.source) for c in words.citations] == [(4, Source("https://example.org/k", "Kites"))]


def test_a_citation_inside_a_code_block_is_listed_instead():
    conversation = read_one(chat("Hi", said(text("```\nx = 1\n```", citation(6)))))
    assert (texts_of(conversation)[1], listed_titles(conversation)) == ("```\nx = 1\n```", ["example.org"])
