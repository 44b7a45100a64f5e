"""Context files and JSON Lines."""

import json
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from chatbinder.bundle import Export
from chatbinder.bundle.folder import FolderSink
from chatbinder.writers.context.words import count_words
from tests.bundle.folders import documents_in
from tests.support.chatgpt import START, chat
from tests.support.exporting import documents, export_all, library_of
from tests.support.writing import context_for

CJK = "[\u3001-\u30ff\u4e00-\u9fff\uff00-\uffef]"
COUNTS = [
    lambda text: len(text.split()),
    lambda text: len(re.findall(r"\w+", text)),
    lambda text: len(re.sub(CJK, " x ", text).split()),
    lambda text: len(re.findall(r"\w+", re.sub(CJK, " x ", text))),
]
BITS = [
    "kite",
    " ",
    " ",
    "\n",
    "\n\n",
    "風",
    "の",
    "。",
    "-",
    "_",
    "a/b",
    "it's",
    "\n```py\n",
    "\n```\n",
    "| ",
    ". ",
]


def chats(count=6, words=40):
    return [
        chat(f"Ask{n}", f"say{n} " * words, title=f"Topic{n}", id=f"c{n}", start=START + n * 20 * 86_400)
        for n in range(count)
    ]


def context_files(content, jobs=1, **options):
    files, _ = export_all(library_of(content), "md", jobs, preset="context", **options)
    return {name: data.decode() for name, data in documents(files).items()}


def run(out, content, only="", to="md", **options):
    library = library_of(content)
    keys = [one.key for one in library.find() if re.search(only, one.title)]
    job = Export(library, keys, to, context_for(preset="context", **options), FolderSink(out))
    list(job.steps())
    return job.report


def asked(out):
    return sorted(re.findall(r"Ask(\d+)", b"".join(documents_in(out).values()).decode()))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(BITS), max_size=40), min_size=1, max_size=4), st.integers(50, 120))
def test_no_file_passes_the_limit_by_any_count_and_nothing_is_lost(messages, most):
    said = ["".join(f"{''.join(bits)}Q{n}x{k}Q" for k in range(9)) for n, bits in enumerate(messages)]
    files = context_files([chat(*said, title="A long title " * 9, id="x"), *chats(2, 5)], max_words=most)
    assert all(count(text) <= most for text in files.values() for count in [*COUNTS, count_words])
    whole = "".join(files.values())
    for kept in ("kite", "風", "。"):
        assert whole.count(kept) == "".join(said).count(kept)
    assert re.findall(r"\d+x\d+", whole) == re.findall(r"\d+x\d+", "".join(said))


def test_conversations_that_fit_stay_whole_and_each_file_lists_its_own():
    files = context_files(chats(), max_words=170)
    assert list(files) == [f"Conversations part {n}.md" for n in (1, 2, 3)]
    for text in files.values():
        assert re.findall(r"^- (\w+)", text, re.M) == re.findall(r"^# (Topic\d)", text, re.M)
        assert all(text.count(f"say{n} ") >= 39 for n in re.findall(r"Ask(\d)", text))
    assert list(context_files(chats())) == ["Conversations.md"]


def test_code_that_is_cut_stays_code():
    code = "\n".join(f'<img src="{n}.png">' for n in range(60))
    files = context_files(
        [chat("Show", f"```html\n{code}\n```\n\n`{code.replace(chr(10), ' ')}`")], max_words=80
    )
    pages = [MarkdownIt().render(text) for text in files.values()]
    assert not any("<img" in page for page in pages)
    assert sum(page.count("&lt;img") for page in pages) == 120
    assert all("(continued)" in page and "<h2>Assistant" in page for page in pages[1:])


def test_groups_are_apart_and_redacted_in_their_names():
    assert list(context_files(chats(3), group_by="month")) == [f"Conversations 2025-0{n}.md" for n in (6, 7)]
    library = library_of(chats(4))
    for summary, project in zip(library.find(), ["Odile's tax", "a/b", "A:b"], strict=False):
        library.summaries[summary.key] = replace(summary, project=project)
    options = {"preset": "context", "group_by": "project", "redact": True, "redact_words": ("Odile",)}
    files, _ = export_all(library, "md", **options)
    assert len(documents(files)) == 4
    assert "Odile" not in repr(files)


def test_many_workers_give_the_same_bytes():
    content = chats(12, 20_000)
    assert context_files(content, 2, max_words=50_000) == context_files(content, max_words=50_000)


def test_a_limit_without_room_is_refused():
    with pytest.raises(ValueError, match="from 50"):
        context_files(chats(), max_words=49)


def test_a_second_run_leaves_no_stale_or_doubled_parts(tmp_path):
    run(tmp_path, chats(), max_words=100)
    assert run(tmp_path, chats(), max_words=100).changes == {"unchanged": 6}
    for options in ({"max_words": 170}, {"group_by": "month"}, {"redact": True}, {}):
        run(tmp_path, chats(), **options)
        assert asked(tmp_path) == list("012345")
    assert run(tmp_path, chats(8)).changes == {"updated": 6, "new": 2}
    assert list(documents_in(tmp_path)) == ["Conversations.md"]


def test_other_runs_newer_states_and_edits_are_kept(tmp_path):
    for only in ("[01]", "[23]", "", "[01]", "[23]", ""):
        run(tmp_path, chats(), only, max_words=100)
    assert asked(tmp_path) == list("0011223345")
    run(tmp_path, chats(7), "[016]", max_words=100)
    assert asked(tmp_path) == list("00112233456")
    edited = tmp_path / "Conversations part 2.md"
    edited.write_text(edited.read_text() + "Mine")
    run(tmp_path, chats(7), "[016]")
    assert edited.read_text().endswith("Mine")
    assert not (tmp_path / "Conversations part 1.md").exists()

    longer = [chat("Ask0", "Yes", "More", "Later", id="c0"), *chats(2)[1:]]
    run(tmp_path / "newer", longer, max_words=100)
    before = documents_in(tmp_path / "newer")
    assert run(tmp_path / "newer", chats(2)).changes == {"left_alone": 2}
    assert documents_in(tmp_path / "newer") == before


def test_json_lines_are_one_file_that_reads_back(tmp_path):
    content = [chat("One\u2028two", "Three", title="Odd", id="x", start=START - 50), *chats(2, 2)]
    ((name, data),) = export_all(library_of(content), "jsonl")[0].items()
    assert name == "Conversations.jsonl"
    assert [json.loads(line)["title"] for line in data.decode().splitlines()] == ["Odd", "Topic0", "Topic1"]

    def facts(library):
        return [
            (one.title, [(m.role, m.parts, m.time, m.model) for m in library.load(one.key).branch()])
            for one in library.find()
        ]

    assert facts(library_of(data)) == facts(library_of(content))
    for count in (2, 3):
        run(tmp_path, chats(count), to="jsonl")
    assert asked(tmp_path) == list("012")


def test_a_file_that_a_closed_tab_left_empty_is_filled(tmp_path):
    (tmp_path / "Conversations.md").touch()
    run(tmp_path, chats(2))
    assert list(documents_in(tmp_path)) == ["Conversations.md"]
    assert asked(tmp_path) == list("01")


def test_a_librarys_tags_reach_the_note_redacted():
    library = library_of(chats(1))
    with library.transaction():
        library.mark(library.find()[0].key, tags=("Tax return", "2025", "for Odile"))
    files, _ = export_all(library, "md", preset="notes", redact=True, redact_words=("Odile",))
    assert b'tags: ["ai-chat/chatgpt", "Tax-return", "_2025", "for-WORD-1"]' in files["Topic0.md"]
