"""Projects, memories, custom instructions and canvases: read, and given out only when they are chosen."""

import pytest

from chatbinder import Archive, NothingToReadError, Query, convert
from chatbinder.cli import main
from chatbinder.writers.registry import FORMATS
from tests.support.account import MEMORIES, PROJECT, SECRETS, UUID, chatgpt_zip, claude_zip, primed
from tests.support.exporting import export_all, exported, library_of
from tests.support.reading import as_bytes, zipped

PRIVATE = Query(private=True)


def private_text(library, format_name="md"):
    files, report = exported(library, [summary.key for summary in library.find(PRIVATE)], format_name)
    assert report.converted == len(library.find(PRIVATE))
    return b"\n".join(files.values()).decode(errors="replace")


def test_they_go_out_when_chosen_and_never_with_all_conversations():
    library = library_of(claude_zip(), chatgpt_zip())
    assert (len(library.find()), library.problems, len(library.unexported())) == (4, [], 4)
    kinds = sorted(summary.kind for summary in library.find(PRIVATE))
    assert kinds == ["canvas", "instructions", "memory", "memory", "memory", "project"]
    everything = repr(export_all(library, "md")[0])
    assert [word for word in SECRETS if word in everything] == []
    chosen = private_text(library)
    assert [word for word in SECRETS if word not in chosen] == []


@pytest.mark.parametrize("format_name", [name for name, each in FORMATS.items() if not each.typeset])
def test_a_project_is_written_like_any_conversation(format_name):
    assert private_text(library_of(PROJECT), format_name)


@pytest.mark.parametrize(
    "content",
    [
        zipped({f"projects/{UUID}.json": PROJECT}),
        zipped({f"memories/{UUID}.json": MEMORIES}),
        [PROJECT],
        as_bytes(MEMORIES).decode().encode("utf-16"),
        zipped({"textdocs/toast.md": "To Ada!"}),
        {"textdoc_type": "code/python", "name": "sum", "content": "1 + 1"},
        zipped({"conversation_summaries.json": {"memories": ["Dislikes walnuts."]}}),
    ],
    ids=range(7),
)
def test_a_part_opens_by_itself(content):
    library = library_of(content)
    assert (len(library.find(PRIVATE)), library.find(), library.problems) == (1, [], [])


def test_empty_or_damaged_parts_cost_no_conversation():
    parts = {"projects.json": as_bytes([PROJECT] * 2)[:-40], "memories.json": [], "textdocs/a.json": {}}
    library = library_of(chatgpt_zip(parts))
    assert [(problem.code, problem.incomplete) for problem in library.problems] == [("truncated", False)]
    assert not library.skipped


def test_an_export_with_projects_and_no_chats_still_says_so():
    library = library_of(zipped({"conversations.json": [], "projects.json": [PROJECT]}))
    assert [problem.code for problem in library.problems] == ["no_conversations"]


@pytest.mark.parametrize("step", [1, -1])
def test_the_newest_state_is_shown_in_either_order(step):
    later = PROJECT | {"updated_at": "2026-07-01T09:00:00Z", "docs": []}
    old, new = primed("Owns a barge.", id="a", start=1e9), primed("Sold it.", id="b")
    text = private_text(library_of(*[PROJECT, old, later, new][::step]))
    assert ("Sold it." in text, "barge" in text, "Leeks" in text) == (True, False, False)
    assert text.count("cello") == 1


def test_the_command_and_convert_give_them_only_on_request(tmp_path, capsys):
    source, out = tmp_path / "projects-000.zip", tmp_path / "out"
    source.write_bytes(zipped({f"projects/{UUID}.json": PROJECT}))
    with Archive(source) as archive:
        assert [summary.title for summary in archive.find(PRIVATE)] == ["Allotment"]
    with pytest.raises(NothingToReadError):
        convert(source, to="md", out=out)
    assert main([str(source), "--to", "md", "--out", str(out)]) == 2
    assert "--private" in capsys.readouterr().err
    assert main([str(source), "--private", "--to", "md", "--out", str(out), "--redact"]) == 0
    (document,) = out.glob("*.md")
    assert "Rent is due in March, to ‹EMAIL-1›" in document.read_text("utf-8")


@pytest.mark.parametrize("format_name", ["md", "html", "txt", "csv"])
def test_no_speaker_is_said_to_have_written_a_part(format_name):
    library = library_of(claude_zip(), chatgpt_zip())
    keys = [summary.key for summary in library.find(PRIVATE)]
    text = b"".join(exported(library, keys, format_name, assistant_name="Robot")[0].values()).decode()
    assert ("Leeks" in text, "Robot" in text, "Assistant" in text) == (True, False, False)
