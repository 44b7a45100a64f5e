import pytest

from chatbinder.model import Artifact, Gap, Notice, Text, Thinking
from tests.support.claude import artifact, chat, citation, result, said, text, use
from tests.support.reading import read_files, read_one, zipped
from tests.support.shown import parts_of, texts_of, with_citations

CREATE = artifact("create", type="text/markdown", title="Pack", content="rope, rope")
OUT = "/mnt/user-data/outputs/"


def update(old, new):
    return artifact("update", old_str=old, new_str=new)


def shown(conversation, leaf=None):
    return [(part.title, part.text, part.language) for part in parts_of(conversation, Artifact, leaf)]


def test_tags_in_the_text_are_lifted_with_their_raw_bodies():
    opener = '<antArtifact identifier="p" type="text/html" title="A &amp; <B>">'
    words = f"So <antThinking>Worth it.</antThinking>\n{opener}\n<p>```&amp;\n</antArtifact>\nDone here"
    conversation = read_one(chat("Hi", said(text(words, citation(len(words) - 5)))))
    assert parts_of(conversation)[1:4] == [
        Text("So"),
        Thinking("Worth it."),
        Artifact("A & <B>", "<p>```&amp;", "html", "artifact:p"),
    ]
    assert texts_of(conversation)[-1] == "Done{example.org} here"


def test_a_tag_left_open_is_reported():
    words = '<antArtifact identifier="p" type="application/vnd.ant.code" language="go" title="Main">\npackage'
    conversation = read_one(chat("Hi", {"text": words}))
    assert (shown(conversation), parts_of(conversation)[-1]) == (
        [("Main", "package", "go")],
        Gap(Notice("cut_off", "Main")),
    )


@pytest.mark.parametrize("words", ["Use `<antThinking>` for it", '```\n<antArtifact identifier="p">\n```'])
def test_a_quoted_tag_is_prose(words):
    assert texts_of(read_one(chat("Hi", words)))[-1] == words


@pytest.mark.parametrize(
    ("kind", "language"),
    [
        ("text/markdown", None),
        ("application/vnd.ant.react", "jsx"),
        ("image/svg+xml", "svg"),
        ("application/vnd.ant.mermaid", "mermaid"),
    ],
)
def test_a_rewrite_inherits_title_and_type(kind, language):
    record = chat(
        "Hi",
        said(artifact("create", type=kind, title="Pack", content="a")),
        "More",
        said(artifact("rewrite", content="b")),
    )
    assert shown(read_one(record))[-1] == ("Pack", "b", language)


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ([update("rope", r"c.rd\1"), update(", ", "")], r"c.rd\1rope"),
        ([update("rope", "cord"), result(is_error=True), artifact("view")], "rope, rope"),
    ],
)
def test_a_message_shows_one_version_after_all_its_patches(edits, expected):
    assert shown(read_one(chat("Hi", said(CREATE, *edits)))) == [("Pack", expected, None)]


@pytest.mark.parametrize(("before", "name"), [([CREATE], "Pack"), ([], "pack")])
def test_a_patch_that_does_not_fit_is_shown_and_reported(before, name):
    parts = parts_of(read_one(chat("Hi", said(*before, update("tent", "map")))))
    assert parts[-2:] == [Gap(Notice("patch_failed", name)), Text("```diff\n-tent\n+map\n```")]


def test_each_branch_patches_its_own_copy():
    retry = said(update("rope", "map"), sender="assistant", parent_message_uuid="m3")
    conversation = read_one(chat("Hi", said(CREATE), "More", said(update("rope", "tent")), retry))
    assert (shown(conversation, "m4")[-1][1], shown(conversation)[-1][1]) == ("tent, rope", "map, rope")


def test_a_research_report_keeps_its_citations_through_a_patch():
    cited = [
        {"url": "https://a.example/", "title": "Site", "end_index": 4, "metadata": {"preview_title": "Page"}},
        {"url": "https://b.example/", "title": "Site", "end_index": 9, "metadata": {"preview_title": ""}},
    ]
    report = artifact("create", type="text/markdown", content="Wind blew", md_citations=cited)
    conversation = read_one(chat("Hi", said(report, update(" bl", " hardly bl"))))
    assert with_citations(parts_of(conversation)[-1]) == "Wind{Page} hardly blew{Site}"


def test_sandbox_files_are_replayed_by_path_and_called_reconstructed():
    made = [use("create_file", {"path": f"/{folder}/a.py", "file_text": "x = 1"}) for folder in "pq"]
    edit = use("str_replace", {"path": "/q/a.py", "old_str": "1", "new_str": "2"})
    conversation = read_one(chat("Hi", said(*made, edit)))
    assert shown(conversation) == [("a.py", "x = 1", "python"), ("a.py", "x = 2", "python")]
    assert parts_of(conversation, Gap) == [Gap(Notice("reconstructed", "a.py"))]


def test_a_presented_file_has_its_text_or_a_named_placeholder():
    made = use("create_file", {"path": "/home/notes.md", "file_text": "# Beds"})
    given = use("present_files", {"filepaths": [f"{OUT}notes.md", f"{OUT}a b.docx"]})
    link = f"[View it](computer://{OUT}a%20b.docx) now"
    conversation = read_one(chat("Hi", said(made), "Give", said(given, text(link, citation(len(link))))))
    words, notes, gap = conversation.branch()[-1].parts
    assert (with_citations(words), notes.text) == ("View it now{example.org}", "# Beds")
    assert gap == Gap(Notice("missing_file", "a b.docx"))


FRAME = chat("Hi", said(use("Artifact", {"title": "Plan"}), result(structured_content={"artifact_id": "a7"})))


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        ({"page.md": "# Plan"}, ("Plan", "# Plan", None)),
        ({"versions/9.html": "old", "versions/10.html": "new"}, ("Plan", "new", "html")),
        (
            {
                "versions/1.html": "one",
                "versions/2.html": "two",
                "artifact.json": {"title": "T", "active_version": 1},
            },
            ("T", "one", "html"),
        ),
    ],
)
def test_a_frame_is_read_from_the_other_download(members, expected):
    frames = zipped({f"artifacts/a7/{name}": content for name, content in members.items()})
    (conversation,) = read_files({"conversations.json": [FRAME], "frames-000.zip": frames}).conversations
    assert shown(conversation) == [expected]


def test_a_frame_names_the_download_that_is_missing():
    assert parts_of(read_one(FRAME))[-1] == Gap(Notice("missing_file", "Plan (frames-000.zip)"))


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (use("visualize:show_widget", {"title": "Tide", "widget_code": "<svg/>"}), ("Tide", "<svg/>", "svg")),
        (use("chart_display_v0", {"y": 1}), ("chart_display_v0", '{\n  "y": 1\n}', "json")),
    ],
)
def test_a_call_that_is_the_answer_stays_as_a_labelled_block(call, expected):
    assert shown(read_one(chat("Hi", said(call)))) == [expected]


def test_a_frame_with_no_result_takes_no_other_file_for_its_text():
    record = chat("Hi", said(use("Artifact", {"title": "Plan"})))
    (conversation,) = read_files({"/all/conversations.json": [record], "/all/page.md": "Other"}).conversations
    assert parts_of(conversation)[-1] == Gap(Notice("missing_file", "Plan (frames-000.zip)"))
