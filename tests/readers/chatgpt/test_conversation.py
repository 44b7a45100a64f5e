import json

import pytest

from chatbinder.model import Gap, Image, Notice, Text, Thinking, ToolCall
from tests.support.chatgpt import START, assistant, chat, fork, message, pointer, tool, user
from tests.support.reading import read, read_one, read_zip
from tests.support.shown import parts_of, texts_of


def slim(record):
    for node in record["mapping"].values():
        del node["children"]
        for key in ("recipient", "status", "weight", "metadata"):
            (node["message"] or {}).pop(key, None)
    return record


def test_the_shown_branch_is_current_and_the_others_are_kept():
    conversation = read_one(chat("Knot?", fork(["Old"], ["New", "Thanks"]), current_node="m2"))
    assert texts_of(conversation) == ["Knot?", "Old"]
    assert texts_of(conversation, "m4") == ["Knot?", "New", "Thanks"]
    assert not conversation.notices


def test_the_current_node_may_have_children():
    assert texts_of(read_one(chat("One", "Two", "Three", current_node="m2"))) == ["One", "Two"]


@pytest.mark.parametrize("current", [None, "gone", 7, ["m2"]])
def test_without_a_current_node_the_newest_branch_is_shown_and_that_is_said(current):
    conversation = read_one(chat("Knot?", fork(["Old"], ["New"]), current_node=current))
    assert texts_of(conversation) == ["Knot?", "New"]
    assert conversation.notices == [Notice("guessed_branch")]


def test_order_comes_from_parents_and_never_from_times():
    record = chat({**user("First"), "create_time": START + 500}, {**assistant("Second"), "create_time": None})
    assert texts_of(read_one(record)) == ["First", "Second"]


def test_an_edit_that_opens_with_an_undated_system_node_is_still_the_later_version():
    system = {**message("system", ""), "create_time": None}
    conversation = read_one(chat(fork([user("Old")], [system, user("New")])))
    assert list(conversation.messages) == ["m1", "m3"]


def test_a_cycle_ends_and_is_reported():
    record = chat("One", "Two", "Three")
    record["mapping"]["m1"]["parent"] = "m3"
    conversation = read_one(record)
    assert texts_of(conversation) == ["One", "Two", "Three"]
    assert conversation.notices == [Notice("broken_tree")]


def test_the_slim_shape_needs_no_children_status_weight_or_metadata():
    conversation = read_one(slim(chat("Knot?", "A hitch.", default_model_slug="gpt-5-5")))
    assert texts_of(conversation) == ["Knot?", "A hitch."]
    assert conversation.branch()[1].model == "gpt-5-5"


def test_a_chat_with_no_mapping_is_empty_and_does_not_stop_the_rest():
    reading = read([{"title": "Gone", "create_time": None}, chat("Hi", "Hello")])
    assert [len(conversation.messages) for conversation in reading.conversations] == [0, 2]


@pytest.mark.parametrize("wrap", [lambda c: c, lambda c: [c], lambda c: {"conversations": [c]}])
def test_one_object_an_array_and_a_wrapper_are_all_accepted(wrap):
    assert read(wrap(chat("Hi", "Hello"))).titles == ["Kite knots"]


@pytest.mark.parametrize(
    "names", [["conversations.json"], ["conversations-000.json", "a/conversations-001.json"]]
)
def test_plain_and_numbered_files_are_read_but_not_their_namesakes(names):
    members = {name: [chat("Hi", id=name, title=name)] for name in names}
    members["shared_conversations.json"] = [{"id": "s1", "conversation_id": "c1", "title": "Shared"}]
    reading = read_zip(members)
    assert (reading.titles, reading.problems) == (names, [])


def test_the_facts_of_a_conversation():
    keys = {"conversation_template_id": "g-p-1", "is_starred": True, "create_time": START * 1000}
    conversation = read_one(chat("Hi", assistant("Hello", model_slug="text-davinci-002-render-sha"), **keys))
    assert (conversation.url, conversation.project) == ("https://chatgpt.com/c/c1", "g-p-1")
    assert (conversation.starred, conversation.created) == (True, START)
    assert [message.model for message in conversation.branch()] == ["", "GPT-3.5"]


@pytest.mark.parametrize(
    "hidden",
    [
        message("system", "SECRET"),
        message("developer", "SECRET"),
        user("SECRET", is_visually_hidden_from_conversation=True),
        assistant("SECRET", is_visually_hidden=True),
        assistant(content={"content_type": "model_editable_context", "model_set_context": "SECRET"}),
        assistant("SECRET", recipient="bio"),
        tool("bio", "SECRET"),
        tool("file_search", "SECRET", pointer("file-SECRET")),
        tool("dalle.text2im", "SECRET directions for the model"),
        tool("browser", content={"content_type": "tether_browsing_display", "result": "SECRET"}),
        assistant("", conversation_context_citation_metadata=[{"snippet": "SECRET"}]),
    ],
)
def test_what_the_app_hides_never_reaches_the_model(hidden):
    conversation = read_one(chat("Hi", hidden, assistant("Hello")))
    assert texts_of(conversation) == ["Hi", "Hello"]
    assert "SECRET" not in repr(conversation)
    assert not parts_of(conversation, Image)


@pytest.mark.parametrize(
    "context",
    [
        message(
            "system",
            "",
            user_context_message_data={"about_user_message": "I sail.", "about_model_message": "Be brief."},
        ),
        user(
            content={
                "content_type": "user_editable_context",
                "user_profile": "Their profile:\n```I sail.```",
                "user_instructions": "Be brief.",
            }
        ),
    ],
)
def test_custom_instructions_are_kept_apart_from_the_messages(context):
    conversation = read_one(chat(context, user("Hi")))
    assert (conversation.instructions, texts_of(conversation)) == ("I sail.\n\nBe brief.", ["Hi"])


def test_a_role_may_be_in_any_letter_case():
    assert read_one(chat(message(" User ", "Hi"))).branch()[0].role == "user"


def test_a_weight_of_zero_hides_nothing():
    assert texts_of(read_one(chat("Hi", {**assistant("Hello"), "weight": 0}))) == ["Hi", "Hello"]


def test_a_prompt_is_kept_as_typed():
    typed = "  <div> __init__\n【3†x】 [a](sandbox:/b) ?utm_source=chatgpt.com\n"
    assert texts_of(read_one(chat(typed))) == [typed]


def test_an_answer_cut_at_the_length_limit_continues():
    first = assistant("A lark's he", finish_details={"type": "max_tokens"})
    conversation = read_one(chat("Knot?", first, assistant(""), assistant("ad."), assistant("Also")))
    assert [part.continues for part in parts_of(conversation, Text)] == [False, False, True, False]


@pytest.mark.parametrize(
    ("node", "expected"),
    [
        (
            assistant(
                content={
                    "content_type": "thoughts",
                    "thoughts": [
                        {"summary": "Plan", "content": "Tie it."},
                        {"summary": "Done", "content": ""},
                    ],
                }
            ),
            [Thinking("**Plan**\n\nTie it.\n\n**Done**")],
        ),
        (assistant(content={"content_type": "thoughts", "thoughts": []}), []),
        (
            assistant(content={"content_type": "reasoning_recap", "content": "Thought 5s"}),
            [Thinking("Thought 5s")],
        ),
        (tool("a8km123", "Weighing.", finished_text="Took 2s"), [Thinking("Weighing.\n\nTook 2s")]),
        (
            assistant({"content_type": "audio_transcription", "text": "Ahoy", "direction": "out"}),
            [Text("Ahoy")],
        ),
        (
            assistant({"content_type": "audio_asset_pointer", "asset_pointer": "sediment://file_1"}),
            [Gap(Notice("missing_file", "voice recording"))],
        ),
        (
            assistant(content={"content_type": "code", "language": "unknown", "text": "x"}),
            [Text("```\nx\n```")],
        ),
        (
            assistant(content={"content_type": "system_error", "text": "Busy"}),
            [Gap(Notice("platform_error", "Busy"))],
        ),
        (assistant(content={"content_type": "hologram"}), [Gap(Notice("unknown_content", "hologram"))]),
        (assistant("See", {"content_type": "scent"}), [Text("See"), Gap(Notice("unknown_content", "scent"))]),
        (
            tool("api_tool", content={"content_type": "citable_code_output", "output_str": "3 rows"}),
            [ToolCall("Connected app", output="3 rows")],
        ),
        (
            tool("computer.do", content={"content_type": "computer_output", "screenshot": {}}),
            [ToolCall("Agent")],
        ),
        (assistant("{}", recipient="tides.lookup"), [ToolCall("tides.lookup", "{}", language="json")]),
    ],
)
def test_each_content_type(node, expected):
    assert parts_of(read_one(chat("Hi", node)))[1:] == expected


def python(code):
    return assistant(
        content={"content_type": "code", "language": "unknown", "text": code}, recipient="python"
    )


def printed(text, **metadata):
    return tool("python", content={"content_type": "execution_output", "text": text}, **metadata)


def test_the_interpreter_carries_its_result_and_shows_its_chart():
    chart = {"messages": [{"message_type": "image", "image_url": "file-service://file-c"}]}
    conversation = read_one(
        chat("Plot", python("plot()"), printed("ok\n<<ImageDisplayed>>", aggregate_result=chart))
    )
    assert parts_of(conversation)[1:] == [ToolCall("Python", "plot()", "ok", "python"), Image("chart")]


def test_a_result_stays_on_its_own_branch():
    conversation = read_one(chat("Roll", python("roll()"), fork([printed("1")], [printed("6")])))
    assert "1" not in [call.output for call in conversation.messages["m4"].parts]
    assert conversation.messages["m2"].parts[0].output == "1"


def test_a_search_lists_its_pages_and_not_their_text():
    page = {
        "content_type": "sonic_webpage",
        "url": "https://example.org/k",
        "title": "Knots",
        "text": "Scraped",
    }
    record = chat("Find", assistant("knots", recipient="web.run"), tool("web.run", content=page))
    assert parts_of(read_one(record), ToolCall) == [
        ToolCall("Web search", "knots", "Knots https://example.org/k")
    ]


def test_a_failed_picture_is_reported():
    failure = tool("t2uay3k.sj1i4kz", content={"content_type": "system_error", "text": "Refused"})
    conversation = read_one(chat("Draw", assistant("{}", recipient="t2uay3k.sj1i4kz"), failure))
    call, gap = parts_of(conversation)[1:]
    assert (call.is_error, call.output, gap.notice) == (
        True,
        "Refused",
        Notice("platform_error", "Image generation"),
    )


REPORT = {
    "report_message": assistant(
        "Winds veer.\ue200cite\ue202turn1view0\ue201",
        content_references=[{"type": "webpage", "title": "Winds", "url": "https://example.org/w"}],
    )
}
HIDDEN = {"is_visually_hidden_from_conversation": True}


@pytest.mark.parametrize(
    "node",
    [
        tool("api_tool", "", chatgpt_sdk={"widget_state": json.dumps(REPORT)}, **HIDDEN),
        assistant("", chatgpt_sdk={"widget_state": REPORT}),
        tool(
            "api_tool", "", chatgpt_sdk={"tool_response_metadata": {"venus_widget_state": REPORT}}, **HIDDEN
        ),
        tool("api_tool", "", tool_response_metadata={"venus_widget_state": json.dumps(REPORT)}),
        tool("api_tool", f"The latest state of the widget is: {json.dumps(REPORT)}"),
    ],
)
def test_a_research_report_is_shown_once_with_its_sources(node):
    assert texts_of(read_one(chat("Research", node, node, assistant("")))) == [
        "Research",
        "Winds veer.{Winds}",
    ]


def test_a_recap_joins_the_reasoning_of_its_own_turn():
    thoughts = assistant(content={"content_type": "thoughts", "thoughts": [{"content": "Tie it."}]})
    recaps = [assistant(content={"content_type": "reasoning_recap", "content": f"For {n}s"}) for n in (5, 2)]
    search = assistant("knots", recipient="web")
    record = chat("Knot?", thoughts, search, recaps[0], assistant("So."), user("And?"), recaps[1])
    assert parts_of(read_one(record), Thinking) == [Thinking("Tie it.\n\nFor 5s"), Thinking("For 2s")]
