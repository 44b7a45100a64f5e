"""Pictures, uploads and artifacts under their own names, and the account of every member."""

import pytest

from chatbinder import Query
from chatbinder.cli import main
from chatbinder.options import Choice
from tests.support import claude
from tests.support.account import TABLE, chatgpt_zip, claude_zip
from tests.support.chatgpt import chat, export_zip, png, upload
from tests.support.exporting import export_all, exported, library_of
from tests.support.reading import as_bytes

REPORT = "chatbinder-report.txt"


def files_of(library, keys=None, choices=None, **options):
    keys = keys or [summary.key for summary in library.find()]
    files = exported(library, keys, "files", choices, name_pattern="{title}", **options)[0]
    return {name: data for name, data in files.items() if name != REPORT}


def test_everything_has_final_artifacts_uploads_and_pictures_that_no_message_names():
    assert files_of(library_of(claude_zip(), chatgpt_zip())) == {
        "Kite knots/ProductTable.jsx": b"let rows = 2;\n",
        "Kite knots/kite.png": png(),
        "In no message/heron.png": png(colour=(0, 90, 0)),
    }


@pytest.mark.parametrize(
    ("title", "kind", "language", "name"),
    [
        ("Sums", "application/vnd.ant.code", "python", "Sums.py"),
        ("Node.js", "text/markdown", "", "Node.js.md"),
        ("../../a: b", "image/svg+xml", "", "a b.svg"),
        ("CON", "text/html", "", "CON_.html"),
        ("Odd", "application/vnd.ant.code", "../x", "Odd.txt"),
    ],
)
def test_an_artifact_has_a_legal_name_and_its_languages_extension(title, kind, language, name):
    made = claude.artifact("create", title=title, type=kind, language=language, content="x")
    assert list(files_of(library_of(claude.chat("Go", claude.said(made))))) == [f"Kite knots/{name}"]


def test_what_is_left_out_stays_out_and_so_do_the_unnamed_files():
    library = library_of(claude_zip(), chatgpt_zip())
    choices = {"chatgpt:a": Choice(omitted=frozenset({"m1"})), "claude:c1": Choice(omitted=frozenset({"m4"}))}
    assert list(files_of(library, choices=choices).values()) == [b"let rows = 1;\n"]
    assert list(files_of(library, ["chatgpt:a"])) == ["Kite knots/kite.png"]
    with library.transaction():
        library.erase("chatgpt:a")
    assert list(files_of(library)) == ["Kite knots/ProductTable.jsx"]


def test_a_second_copy_of_a_picture_is_not_an_unnamed_one():
    assert len(files_of(library_of(chatgpt_zip(), chatgpt_zip()))) == 2


def test_names_and_text_files_are_redacted_named_or_not():
    said = chat(upload("Read", "file-k1", "Varga.txt", "text/plain"), "Done", title="For Varga")
    members = {"file-k1.dat": b"ada@example.org", "file-k2-Varga.csv": b"bo@example.org,Varga"}
    files = files_of(library_of(export_zip([said], members)), redact=True, redact_words=("Varga",))
    assert sorted(data.decode() for data in files.values()) == ["‹EMAIL-1›", "‹EMAIL-2›,‹WORD-1›"]
    assert "Varga" not in "".join(files)


def test_a_projects_documents_are_files_too():
    library = library_of(claude_zip())
    files = files_of(
        library, [summary.key for summary in library.find(Query(private=True, project="Allotment"))]
    )
    assert sorted(files) == ["Allotment/Instructions.md", "Allotment/beds.md", "Allotment/lease.pdf.txt"]


def test_a_folder_is_kept_in_step_and_an_edited_file_is_not_overwritten(tmp_path):
    def run(record):
        (tmp_path / "in.json").write_bytes(as_bytes([record]))
        assert main([str(tmp_path / "in.json"), "--to", "files", "--out", str(tmp_path / "out")]) == 0
        return {path.name: path.read_text() for path in tmp_path.glob("out/*/*")}

    first = TABLE | {"chat_messages": TABLE["chat_messages"][:2]}
    assert run(first) == run(first) == {"ProductTable.jsx": "let rows = 1;\n"}
    assert run(TABLE) == run(first) == {"ProductTable.jsx": "let rows = 2;\n"}
    next(tmp_path.glob("out/*/*.jsx")).write_text("let rows = 2; // mine\n")
    assert "let rows = 2; // mine\n" in run(TABLE).values()


def test_the_report_on_everything_accounts_for_every_member_in_a_few_lines():
    more = {f"file-p{number}.dat": png() for number in range(300)}
    more |= {"chat.html": b"<title>ChatGPT Data Export</title>", "__MACOSX/._a": b"\0", "odd.bin": b"\0\1\2"}
    library = library_of(chatgpt_zip(more))
    files, report = export_all(library, "md")
    assert {members.fate: members.count for members in report.members} == {
        "read": 1,
        "table": 1,
        "private": 2,
        "media": 302,
        "repeat": 1,
        "account": 1,
        "system": 1,
        "unknown": 1,
        "unchosen": 4,
    }
    text = files[REPORT].decode()
    assert ("odd.bin" in text, "user.json" in text, "Nothing was" in text) == (True, True, False)
    assert len(text.splitlines()) < 20


def test_private_parts_neither_make_nor_unmake_everything():
    library = library_of(claude_zip())
    chats, private = ([one.key for one in library.find(Query(private=flag))] for flag in (False, True))
    for keys, is_whole in (
        (chats, True),
        (chats + private, True),
        (private, False),
        (chats[:1] + private, False),
    ):
        text = exported(library, keys, "md")[0][REPORT].decode()
        assert ("users.json" in text, "only when chosen" in text) == (is_whole, keys == chats)


def test_nothing_was_skipped_is_said_only_where_it_is_true():
    library = library_of([chat("Hi", "Hello", id=id_) for id_ in "ab"])
    assert b"Nothing was skipped" in export_all(library, "md")[0][REPORT]
