import html
import json

import pytest

from chatbinder.model import Attachment, Image, Source, Text, Thinking, ToolCall
from tests.support.reading import bytes_of, read_one
from tests.support.turns import DOT, DOT_ADDRESS, DOT_BASE64, dialogue, gap, last_parts, notice_codes, turns

REASONING = '<details type="reasoning" done="true" duration="3">\n<summary>Thought for 3 seconds</summary>\n'


def node(id_, parent, role, content="", timestamp=1770000000, **more):
    fields = {"id": id_, "parentId": parent, "childrenIds": [], "role": role, "content": content}
    return fields | {"timestamp": timestamp, **more}


def chat_of(*nodes, current="a", **more):
    history = {"currentId": current, "messages": {item["id"]: item for item in nodes}}
    return {"id": "", "title": "🌱 Seeds", "history": history, "timestamp": 1769999999000, **more}


def answer(content="", **more):
    return read_one(chat_of(node("u", None, "user", "Sow?"), node("a", "u", "assistant", content, **more)))


def attribute(value):
    return html.escape(json.dumps(value))


def said(words):
    return {"type": "message", "content": [{"type": "output_text", "text": word} for word in words]}


@pytest.mark.parametrize(
    "wrap", [lambda chat: chat, lambda chat: [chat], lambda chat: [{"id": "w", "chat": chat}]]
)
def test_a_chat_is_read_with_or_without_its_wrapper(wrap):
    inner = chat_of(
        node("a", "u", "assistant", "May.", model="m:8b"),
        node("u", None, "user", "Sow?"),
        params={"system": "Be kind."},
    )
    chat = read_one(wrap(inner))
    assert dialogue(chat) == [("user", "Sow?"), ("assistant", "May.")]
    assert (chat.platform, chat.title, chat.created) == ("open-webui", "🌱 Seeds", 1769999999)
    assert (chat.instructions, turns(chat)[-1].model) == ("Be kind.", "m:8b")


@pytest.mark.parametrize(("current", "shown", "codes"), [("z", "Old", []), ("?", "New", ["guessed_branch"])])
def test_the_current_branch_is_shown_or_else_the_newest(current, shown, codes):
    nodes = [node("b", "u", "assistant", "New"), node("z", "u", "assistant", "Old")]
    chat = read_one(chat_of(node("u", None, "user", "Sow?", childrenIds=["z", "b"]), *nodes, current=current))
    assert (dialogue(chat)[-1][1], notice_codes(chat), list(chat.messages)) == (shown, codes, ["u", "z", "b"])


def test_the_ordered_copy_stands_in_for_a_missing_tree():
    chat = read_one(chat_of(messages=[node("u", None, "user", "Sow?"), node("a", "u", "assistant", "May.")]))
    assert dialogue(chat) == [("user", "Sow?"), ("assistant", "May.")]


@pytest.mark.parametrize(
    ("content", "parts"),
    [
        (f"{REASONING}> Frost.\n> \n> Late.\n</details>\nMay.", [Thinking("Frost.\n\nLate."), Text("May.")]),
        (f"{REASONING}&gt; It&#x27;s cold.\n</details>\nMay.", [Thinking("It's cold."), Text("May.")]),
        (
            f"{REASONING}> Use </details>\n> ```\n</details>\nMay.",
            [Thinking("Use </details>\n```"), Text("May.")],
        ),
        (f"{REASONING}> Stopped", [Thinking("Stopped"), gap("no_answer")]),
        ("<think>Frost.</think>\n\nMay.", [Thinking("Frost."), Text("May.")]),
        (
            f'A\n<details type="tool_calls" name="frost" arguments="{attribute(json.dumps({"at": 1}))}" '
            f'result="{attribute("none")}">\n<summary>Tool Executed</summary>\n</details>\nB',
            [Text("A"), ToolCall("frost", '{"at": 1}', "none", "json"), Text("B")],
        ),
        (
            f'<details type="code_interpreter" output="{attribute({"stdout": "4", "stderr": None})}">\n'
            "<summary>Analyzed</summary>\n```python\nprint(2 * 2)\n```\n</details>",
            [ToolCall("code_interpreter", "print(2 * 2)", "4", "python")],
        ),
        ("![Bed](/api/v1/files/9f/content)", [Image(alt="Bed")]),
        (f"```html\n{REASONING}</details>\n```", None),
        ("<details><summary>More</summary>Mine</details>", None),
    ],
)
def test_markup_in_content_becomes_parts(content, parts):
    assert last_parts(answer(content)) == (parts or [Text(content)])


def test_output_items_replace_content():
    output = [
        {"type": "reasoning", "summary": [], "content": [{"type": "output_text", "text": "Long"}]},
        {"type": "reasoning", "summary": [{"text": "Short"}], "content": [{"text": "Long"}]},
        {"type": "function_call", "name": "frost", "arguments": "{}", "call_id": "1"},
        {"type": "function_call", "name": "secret", "call_id": "2", "hidden": True},
        {"type": "function_call_output", "call_id": "2", "output": [{"text": "x"}]},
        {"type": "function_call_output", "call_id": "1", "output": [{"text": "none"}]},
        {
            "type": "open_webui:code_interpreter",
            "code": "1 / 0",
            "lang": "python",
            "output": {"stderr": "No"},
        },
        {"type": "web_search_call"},
        {"type": "open_webui:context_compaction"},
        {"type": "dance"},
        said(["In ", "May."]),
    ]
    assert last_parts(answer("In May.", output=output)) == [
        Thinking("Long"),
        Thinking("Short"),
        ToolCall("frost", output="none"),
        ToolCall("code_interpreter", "1 / 0", "No", "python", True),
        ToolCall("web_search"),
        gap("unknown_content", "dance"),
        Text("In May."),
    ]


def test_content_is_used_when_output_has_no_text():
    output = [{"type": "reasoning", "summary": [{"text": "Hm"}]}, said([""])]
    assert last_parts(answer(f"{REASONING}> Hm\n</details>\nMay.", output=output)) == [
        Thinking("Hm"),
        Text("May."),
    ]


@pytest.mark.parametrize(
    "fields",
    [
        {"output": [{"type": "image_generation_call", "result": DOT_BASE64}]},
        {"output": [{"type": "image_generation_call", "result": DOT_ADDRESS}]},
        {"files": [{"type": "image", "url": DOT_ADDRESS}]},
        {"content": f"![Bed]({DOT_ADDRESS})"},
    ],
)
def test_embedded_pictures_are_decoded(fields):
    assert bytes_of(last_parts(answer(**fields))[-1].file) == DOT


def test_files_on_the_server_are_named():
    files = [{"type": "image", "url": "/api/v1/files/9f"}, {"type": "file", "name": "plan.pdf", "size": 9}]
    assert answer(files=files).branch()[-1].parts == [Image(), Attachment("plan.pdf", "application/pdf", 9)]


def test_numbers_count_pages_and_files_rather_than_passages():
    web = [{"source": f"https://seed.test/{page}", "name": page} for page in ("a", "a", "b")]
    sources = [
        {"source": {"name": "search"}, "metadata": web},
        {"source": {"name": "plan.pdf"}, "metadata": [{"source": "9f"}]},
    ]
    turn = turns(answer("May [2][3].", sources=sources))[-1]
    assert turn.parts == [Text("May [1][2].")]
    assert turn.sources[:2] == [Source("https://seed.test/b", "b"), Source("", "plan.pdf")]


@pytest.mark.parametrize(
    ("fields", "ending"),
    [
        ({"error": {"content": "No model"}}, gap("platform_error", "No model")),
        ({"done": False}, gap("cut_off")),
    ],
)
def test_a_failed_answer_says_so(fields, ending):
    assert last_parts(answer("Ma", **fields)) == [Text("Ma"), ending]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda record: [record],
        lambda record: {"success": True, "data": [record]},
        lambda record: {"data": record},
    ],
)
def test_qwen_keeps_its_answers_in_phases(wrap):
    summary = {"summary_title": {"content": ["Soil"]}, "summary_thought": {"content": ["It is wet."]}}
    phases = [
        {"phase": "think", "content": "Hm."},
        {"phase": "thinking_summary", "content": "", "extra": summary},
        {"phase": "answer", "content": "Wait for `x[[1]]` and x[[1]]."},
    ]
    upload = {"name": "bed.png", "type": "image", "url": "https://cdn.qwen.test/u7/bed.png"}
    inner = chat_of(
        node("a", "u", "assistant", content_list=phases), node("u", None, "user", "Sow?", files=[upload])
    )
    chat = read_one(wrap({"id": "q1", "pinned": True, "chat": inner}))
    assert [turn.parts for turn in turns(chat)] == [
        [Text("Sow?"), Image("bed.png")],
        [Thinking("Hm."), Thinking("**Soil**\n\nIt is wet."), Text("Wait for `x[[1]]` and x[[1]].")],
    ]
    assert (chat.platform, chat.url, chat.starred) == ("qwen", "https://chat.qwen.ai/c/q1", True)


def test_qwen_falls_back_on_content():
    chat = answer("May.", chat_type="t2t", reasoning_content="Hm")
    assert (chat.platform, last_parts(chat)) == ("qwen", [Thinking("Hm"), Text("May.")])


def test_qwen_tool_steps_and_their_citations():
    phases = [
        {
            "phase": "web_search",
            "extra": {"web_search_info": [{"url": "https://seed.test", "title": "Seeds"}]},
        },
        {"phase": "image_gen_tool", "content": "https://cdn.qwen.test/1.png?key=SECRET"},
        {"phase": "answer", "content": "May [[1]] or June [[5]]."},
    ]
    chat = answer(content_list=phases)
    assert last_parts(chat) == [
        ToolCall("web_search"),
        ToolCall("image_gen_tool"),
        Image(),
        Text("May [1] or June."),
    ]
    assert notice_codes(chat) == ["unresolved_citation"]
