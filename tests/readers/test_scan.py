import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

import chatbinder
from chatbinder.files import File, FileIndex
from chatbinder.locales import LANGUAGES, Labels
from chatbinder.locales.labels import catalogue
from chatbinder.model import Problem, Progress
from chatbinder.readers import records
from tests.support.exports import MESSAGE_LIST, PNG, activity, activity_page, card, chat, chats
from tests.support.reading import json_lines, read, read_files, read_zip, scan, zipped
from tests.support.samples import sample_params

UUID = "0f8e6c4a-1111-4222-8333-444455556666"
CLAUDE = {"uuid": "c", "name": "Tea", "chat_messages": [{"uuid": "m", "sender": "human", "text": "Oolong?"}]}
MANIFEST = {
    "total_files": 1,
    "data_files": [{"category": "conversations", "export_url": "https://example.org/x"}],
}
CHAT_HTML = "<html><head><title>ChatGPT Data Export</title><script>var jsonData = [];</script></head></html>"
MEDIA_PART = zipped({"file-Ab1.dat": PNG, "file-Cd2.dat": MESSAGE_LIST, "user-1/a.png": PNG})


@pytest.mark.parametrize("path", sample_params("*/*"))
def test_every_sample_is_recognised_whatever_its_name(path):
    reading = read(path, "download")
    assert reading.conversations
    assert not any(problem.incomplete for problem in reading.problems)
    assert len(read_zip({"a/b": path}).conversations) == len(reading.conversations)


WRONG = [
    ("notes.txt", "Buy rope.", "not_export", ""),
    ("notes.txt", "[draft] Buy rope.", "not_export", ""),
    ("package.json", {"name": "kite"}, "not_export", ""),
    ("numbers.json", [1, 2], "not_export", ""),
    ("table.csv", "a,b\n1,2\n", "not_export", ""),
    ("page.html", "<html><body>Hello</body></html>", "page_no_chat", ""),
    ("chat.pdf", b"%PDF-1.7", "not_export", ""),
    ("letter.docx", zipped({"word/document.xml": "<w/>"}), "not_export", ""),
    ("a.json", b"", "empty", ""),
    ("a.json", b"\xef\xbb\xbf \n", "empty", ""),
    ("a.zip", zipped({}), "empty", ""),
    ("a.json", [], "no_conversations", ""),
    ("a.json", {"conversations": [], "projects": []}, "no_conversations", ""),
    ("a.zip", zipped({"conversations.json": [], "chat.html": CHAT_HTML}), "no_conversations", ""),
    ("a.csv", "CreatedAt,MessageContent,Author,ChatName\r\n", "no_conversations", ""),
    ("a.csv", "Conversation,Time,Author\nTea,,AI\n", "missing_column", "Message"),
    ("saved page", CHAT_HTML, "chat_html", ""),
    ("manifest-1.json", MANIFEST, "claude_manifest", ""),
    ("projects-000.zip", zipped({f"projects/{UUID}.json": {"uuid": "p"}}), "claude_part", "projects"),
    ("garden.json", {"uuid": "p", "prompt_template": "", "docs": []}, "claude_part", "projects"),
    ("mine.json", {"conversations_memory": ""}, "claude_part", "memories"),
    ("renamed.zip", zipped({"users.json": [], "login_history.json": []}), "claude_part", "light_metadata"),
    ("takeout.zip", zipped({"Takeout/Gemini/gemini_gems_data.html": "<div></div>"}), "takeout_gems", ""),
    ("takeout.zip", zipped({"Takeout/archive_browser.html": "<html></html>"}), "takeout_index", ""),
    ("MyActivity.json", [activity(header="YouTube")], "other_activity", "YouTube"),
    ("MyActivity.html", activity_page(card(product="AI Mode")), "other_activity", "AI Mode"),
    ("history.jsonl", json_lines([{"session_id": "s", "ts": 1, "text": "Hi"}]), "codex_history", ""),
    ("part-2.zip", MEDIA_PART, "media_only", ""),
    ("user.json", {"email": "a@example.org"}, "side_file", ""),
    (".DS_Store", b"\0\0\0\1", "side_file", ""),
]


@pytest.mark.parametrize(("name", "content", "code", "detail"), WRONG, ids=[f"{c[2]}-{c[0]}" for c in WRONG])
def test_a_wrong_file_gets_its_own_explanation(name, content, code, detail):
    reading = read(content, name)
    assert (reading.conversations, reading.problems) == ([], [Problem(code, name, detail)])


def test_dropping_nothing_is_a_problem():
    assert read_files({}).codes == ["nothing_dropped"]


def test_the_rest_of_an_export_is_no_problem_beside_its_chats_and_is_explained_after_them():
    rest = {
        "part-2.zip": MEDIA_PART,
        "user.json": {"email": "a@example.org"},
        "manifest.json": MANIFEST,
        "chat.html": CHAT_HTML,
        "kite.png": PNG,
        "file-Ef3.dat": MESSAGE_LIST,
    }
    index = FileIndex()
    together = read_files(rest | {"conversations.json": chats("A")}, index)
    assert (together.titles, together.problems) == (["A"], [])
    del rest["file-Ef3.dat"]
    later = read_files(rest)
    assert (later.titles, [problem.file for problem in later.problems]) == ([], list(rest))


def test_an_unknown_file_picked_beside_chats_is_still_named():
    assert read_files({"a.json": chats("A"), "notes.txt": "Rope"}).problems == [
        Problem("not_export", "notes.txt")
    ]


@pytest.mark.parametrize(
    "upload",
    [
        {"file-abc-examples.json": MESSAGE_LIST},
        {"file-abc-conversations.json": chats("Z")},
        {"file-abc-old export.zip": zipped({"conversations.json": chats("Z")})},
        {"file_00ab.dat": "Conversation,Time,Author,Message\nZ,,Human,Hi\n"},
        {"file-abc-broken.json": '[{"a": '},
        {"chat-9-files/data.json": MESSAGE_LIST},
        {"chat_sessions/9_files/f1_data.json": MESSAGE_LIST},
        {"prod-mc-asset-server//9/content": MESSAGE_LIST},
        {"Gemini Apps/old-0123456789abcdef.zip": zipped({"a.json": chats("Z")})},
        {"Files__9a-files-0001.zip": zipped({"old.json": chats("Z")})},
        {"report.docx": zipped({"a.json": MESSAGE_LIST})},
        {"user.json": MESSAGE_LIST},
        {"readme.txt": "[1] is a footnote"},
    ],
    ids=lambda upload: next(iter(upload)),
)
def test_uploads_and_account_files_never_become_conversations(upload):
    reading = read_zip(upload | {"conversations.json": chats("A")})
    assert (reading.titles, reading.problems) == (["A"], [])


def test_a_stray_message_list_in_an_export_is_left_out_with_a_note():
    reading = read_zip({"a list.json": MESSAGE_LIST, "conversations.json": chats("A")})
    assert (reading.titles, reading.problems) == (
        ["A"],
        [Problem("taken_for_upload", "export.zip/a list.json")],
    )


def test_chats_of_an_unknown_kind_in_an_export_are_named():
    unknown = {"codex.json": [{"turns": ["Fix it"] * 20}], "group_chats.json": {"chats": []}}
    reading = read_zip(unknown | {"conversations.json": chats("A")})
    assert (reading.titles, reading.problems) == (["A"], [Problem("unknown_chats", "export.zip/codex.json")])


DESIGN = {"messages": [{"role": "user", "content": {"contentBlocks": [{"text": "A round logo. " * 9}]}}]}


@pytest.mark.parametrize(
    ("name", "folder"),
    [("design_chats-000.zip", "a"), ("claude_code_cloud-001.zip", "a/b"), ("renamed.zip", "design_chats")],
)
def test_a_claude_part_with_chats_of_another_kind_is_named_once_beside_the_ordinary_ones(name, folder):
    parts = {
        name: zipped({f"{folder}/{number}.json": DESIGN for number in range(3)}),
        "conversations-000.zip": zipped({"conversations.json": [CLAUDE]}),
    }
    for reading in (read_files(parts), read_zip(parts)):
        assert (reading.titles, reading.codes) == (["Tea"], ["unknown_chats"])
        assert name in reading.problems[0].file


def test_a_message_list_in_a_folder_of_exports_is_read():
    reading = read_files({"all/list.json": MESSAGE_LIST, "all/gpt/conversations.json": chats("A")})
    assert (len(reading.titles), reading.problems) == (2, [])


def test_takeout_with_both_forms_reads_the_json():
    reading = read_zip(
        {"Gemini/MyActivity.html": activity_page(card()), "Gemini/MyActivity.json": [activity()]}
    )
    assert ([found.path for found in reading.found], reading.problems) == (
        ["export.zip/Gemini/MyActivity.json"],
        [],
    )


def test_an_odd_record_goes_to_the_files_reader_and_another_platforms_to_its_own():
    conversations = read([{"title": "Odd"}, chat("A"), CLAUDE]).conversations
    assert [each.platform for each in conversations] == ["chatgpt", "chatgpt", "claude"]


def test_a_grouping_reader_keeps_what_came_before_a_cut():
    text = json.dumps([activity("One", link="a1"), activity("Two", link="b2"), activity("Three", link="c3")])
    reading = read(text[:-30])
    assert (sorted(reading.titles), reading.codes) == (["One", "Two"], ["truncated"])


def test_a_failing_reader_costs_its_own_file_only(monkeypatch):
    def fail(*_):
        raise KeyError

    broken = [replace(each, group=fail) if each.name == "gemini" else each for each in records.READERS]
    monkeypatch.setattr(records, "READERS", broken)
    reading = read_files({"log.json": [activity()], "a.json": chats("A")})
    assert (reading.titles, reading.problems) == (
        ["A"],
        [Problem("reader_failed", "log.json", "KeyError", True)],
    )


def test_progress_rises_to_the_bytes_dropped():
    data = zipped({"inner.zip": zipped({"a.json": chats("A" * 200), "b.json": chats("B")})})
    steps = [step for step in scan([File.of("a.zip", data)]) if isinstance(step, Progress)]
    assert len(steps) > 4
    assert steps == sorted(steps, key=lambda step: step.done)
    assert steps[-1] == Progress(len(data), len(data))


def test_every_problem_has_a_sentence_in_every_language():
    root = Path(chatbinder.__file__).parent
    sources = [*root.glob("intake/*.py"), *(root / "readers" / f"{name}.py" for name in ("scan", "records"))]
    raised = re.compile(r'(?:Error\(|Problem\(|faults\[|_report\()"(\w+)"')
    codes = {code for path in sources for code in raised.findall(path.read_text("utf-8"))} | {
        c[2] for c in WRONG
    }
    for language in LANGUAGES:
        assert codes <= catalogue(language, "problems").keys()
        assert "12" in Labels(language).problem(Problem("truncated", "a.json", "12"))


def test_a_short_csv_in_utf8_is_not_guessed_at():
    reading = read("Conversation,Time,Author,Message\nplum語pie,,Human,Hi\n", "a.csv")
    assert (reading.titles, reading.problems) == (["plum語pie"], [])
