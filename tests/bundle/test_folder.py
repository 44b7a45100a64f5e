"""Writing into a folder again."""

import json
import os
import re
import shutil
import threading
from urllib.parse import unquote

import pytest

from chatbinder.bundle import export as export_module
from chatbinder.bundle.checksums import verify
from chatbinder.options import Choice
from tests.bundle.folders import WaitingFolder, documents_in, export, job_for
from tests.support.chatgpt import START, chat, example_chats, example_zip
from tests.support.exporting import export_all, library_of

MANIFEST = ".chatbinder-manifest"
SHORT, LONG = [chat("Which knot?", "A hitch.")], [chat("Which knot?", "A hitch.", "Why?", "It holds.")]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def copied(out):
    """As `cp -r` or a clone leaves it."""
    return shutil.copytree(out, out.with_name("copy"), copy_function=shutil.copyfile)


def listed(out):
    return set(map(unquote, re.findall(r'href="([^"]+)"', (out / "chatbinder-index.html").read_text())))


def test_an_unchanged_conversation_is_not_rendered_and_no_file_is_touched(out, monkeypatch):
    first = export(out, example_zip())
    before = {path: path.stat().st_ino for path in out.rglob("*")}
    monkeypatch.setattr(export_module, "render_job", None)
    second = export(out, example_zip(), later=4000)
    assert {path: path.stat().st_ino for path in out.rglob("*")} == before
    assert (first.changes, second.changes, second.converted) == ({"new": 3}, {"unchanged": 3}, 3)
    assert [one.files for one in second.outcomes] == [one.files for one in first.outcomes]


def test_the_run_counts_what_it_did(out):
    def chats(ids, *more):
        return [chat("Hi", "Hello", *more, id=id_, title=f"Chat {id_}") for id_ in ids]

    export(out, chats("abc"))
    with next(out.glob("*Chat c*")).open("a") as stream:
        stream.write("Mine")
    job = job_for(out, chats("a", "More") + chats("bcde"))
    list(job.steps())
    assert "New: 2. Updated: 1. Unchanged: 1. Left alone: 1." in job.report.totals(job._context.labels)
    assert len(documents_in(out)) == 5


@pytest.mark.parametrize("forget", [False, True], ids=["manifest", "no manifest"])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        (
            {"content": example_chats()[:2], "combine": True},
            {"content": example_chats()[1:], "combine": True},
        ),
        (
            {"content": [chat("Lease", id="a")], "name_pattern": "{title}"},
            {"content": [chat("Taxes", id="b")], "name_pattern": "{title}"},
        ),
        ({"content": SHORT, "to": "json"}, {"content": SHORT, "to": "messages"}),
    ],
)
def test_another_thing_of_the_same_name_goes_beside_it_once(out, first, second, forget):
    export(out, **first)
    before = documents_in(out)
    for run in (second, first, second):
        if forget:
            (out / MANIFEST).unlink()
        export(out, **run)
        assert before.items() < documents_in(out).items()
        assert len(documents_in(out)) == 2


def test_a_few_messages_do_not_replace_the_whole(out):
    export(out, LONG)
    before = documents_in(out)
    export(out, LONG, choices={"chatgpt:c1": Choice(only=frozenset({"m2"}))})
    assert before.items() < documents_in(out).items()


@pytest.mark.parametrize("to", ["md", "json", "docx"])
@pytest.mark.parametrize("forget", [False, True])
def test_an_older_export_leaves_the_newer_document(out, to, forget):
    export(out, LONG, to)
    before = documents_in(out)
    if forget:
        (out / MANIFEST).unlink()
    assert export(out, SHORT, to).changes == {"left_alone": 1}
    assert documents_in(out) == before


def test_a_renamed_conversation_takes_its_file_along_unless_that_was_edited(out):
    export(out, SHORT, name_pattern="{title}")
    assert export(out, [SHORT[0] | {"title": "Hitches"}], name_pattern="{title}").changes == {"updated": 1}
    assert list(documents_in(out)) == ["Hitches.md"]
    (out / "Hitches.md").write_text("Mine")
    export(out, [SHORT[0] | {"title": "Bends"}], name_pattern="{title}")
    assert documents_in(out).keys() == {"Hitches.md", "Bends.md"}


def test_an_edited_file_gets_one_companion_however_often_the_conversation_grows(out):
    export(out, SHORT)
    (path,) = out.glob("*.md")
    path.write_text(edited := path.read_text().replace("hitch", "HITCH"))
    export(out, LONG)
    export(out, [chat("Which knot?", "A hitch.", "Why?", "It holds.", "Thanks")])
    assert path.read_text() == edited
    assert [b"Thanks" in data for _, data in sorted(documents_in(out).items())] == [True, False]


@pytest.mark.parametrize("to", ["md", "txt", "html", "csv", "json", "messages", "docx", "odt"])
@pytest.mark.parametrize("manifest", ["kept", "lost", "damaged"])
def test_a_copied_folder_is_brought_up_to_date_without_copies(out, to, manifest):
    export(out, [*SHORT, *example_chats()[1:]], to)
    out = copied(out)
    if manifest == "lost":
        (out / MANIFEST).unlink()
    elif manifest == "damaged":
        (out / MANIFEST).write_bytes((out / MANIFEST).read_bytes()[:90])
    names = set(os.listdir(out)) | {MANIFEST}  # noqa: PTH208
    report = export(out, [*LONG, *example_chats()[1:]], to, later=90_000)
    assert {path.name for path in out.iterdir()} == names
    assert report.outcomes[-1].change == "updated"
    assert [notice.code for notice in report.notices] == ["manifest_damaged"] * (manifest == "damaged")


@pytest.mark.parametrize(
    "form", [{}, {"to": "html"}, {"to": "json"}, {"to": "jsonl"}, {"preset": "context"}, {"preset": "notes"}]
)
def test_the_line_ends_that_git_gives_a_clone_on_windows_are_no_edit(out, form):
    export(out, [*SHORT, *example_chats()[1:]], **form)
    out = copied(out)
    for path in (paths := {path for path in out.iterdir() if path.is_file()}):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert set(export(out, [*SHORT, *example_chats()[1:]], **form).changes) == {"unchanged"}
    assert "updated" in export(out, [*LONG, *example_chats()[1:]], **form).changes
    assert {path for path in out.iterdir() if path.is_file()} == paths


def test_such_a_clone_without_its_manifest_gets_no_second_index(out):
    export(out, [*SHORT, *example_chats()[1:]])
    (out / MANIFEST).unlink()
    for path in (paths := set(out.glob("*.*"))):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    export(out, [*LONG, *example_chats()[1:]])
    assert set(out.glob("[!.]*.*")) == paths


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_manifest_that_an_editor_saved_is_read(out, encoding):
    export(out, SHORT)
    (out / MANIFEST).write_text((out / MANIFEST).read_text(), encoding)
    assert export(out, SHORT).notices == []


@pytest.mark.parametrize(
    ("old", "new"), [("hitch.", "hitch. Mine"), ("A hitch", "A bend"), ("hitch", "==hitch==")]
)
@pytest.mark.parametrize("content", [SHORT, LONG])
def test_an_edit_survives_where_nothing_records_the_file(out, old, new, content):
    export(out, SHORT)
    (out / MANIFEST).unlink()
    (path,) = out.glob("*.md")
    path.write_text(edited := path.read_text().replace(old, new))
    for _ in range(2):
        export(out, content)
        assert path.read_text() == edited
    assert content is SHORT or any(b"It holds" in data for data in documents_in(out).values())


def test_the_index_lists_the_folder(out):
    export(out, example_chats()[:2])
    (out / MANIFEST).unlink()
    export(out, example_chats()[2:])
    assert listed(out) == documents_in(out).keys()
    assert len(listed(out)) == 3
    next(out.glob("*Kite*")).unlink()
    export(out, example_chats()[2:])
    assert listed(out) == documents_in(out).keys()


def test_a_deleted_document_or_picture_is_written_again(out):
    export(out, example_zip())
    before = set(out.rglob("*"))
    next(out.glob("*Kite*")).unlink()
    next(out.glob("assets/*")).unlink()
    export(out, example_zip())
    assert set(out.rglob("*")) == before


def test_redacting_warns_of_an_unredacted_twin_and_names_it_nowhere(out):
    chats = [chat("Ask Holt", title="Holt's lease"), chat("Holt again", id="c2", title="Taxes")]
    export(out, chats)
    report = export(out, chats, redact=True, redact_words=("Holt",))
    assert [(notice.code, notice.detail) for notice in report.notices] == [("unredacted_files", "1")]
    assert len(documents_in(out)) == 3
    assert not any("Holt" in path.read_text() for path in out.glob("chatbinder-*"))


def test_what_was_redacted_before_a_name_was_listed_is_warned_of_and_not_indexed(out):
    chats = [chat("Ask Holt", title="Holt's lease"), chat("Hi", id="c2"), chat("Ho", id="c3")]
    export(out, chats, redact=True)
    report = export(out, chats[1:], redact=True, redact_words=("Holt",))
    assert [(notice.code, notice.detail) for notice in report.notices] == [("unredacted_files", "1")]
    assert not any("Holt" in path.read_text() for path in out.glob("chatbinder-*"))


def test_the_manifest_holds_nothing_that_was_redacted_or_left_out(out):
    chats = [chat("Ask Holt about Quarry Lane", "Done.", title=None, id="Holt-1"), chat("Holt", title="Holt")]
    report = export(out, chats, redact=True, redact_words=("Holt",), answers_only=True)
    assert (report.converted, report.notices) == (1, [])
    assert not re.search("holt|quarry", (out / MANIFEST).read_text(), re.IGNORECASE)


@pytest.mark.parametrize("path", ["../outside/a.md", "{outside}/a.md", "link/a.md", "alias.md", "\0", ""])
def test_a_path_in_the_manifest_never_leads_outside(out, path):
    export(out, SHORT)
    (document,) = out.glob("*.md")
    (outside := out.with_name("outside")).mkdir()
    data = document.rename(outside / "a.md").read_bytes()
    (out / "link").symlink_to(outside)
    (out / "alias.md").symlink_to(outside / "a.md")
    manifest = json.loads((out / MANIFEST).read_text())
    manifest["documents"][0]["files"][0]["path"] = path.format(outside=outside)
    (out / MANIFEST).write_text(json.dumps(manifest))
    export(out, LONG)
    assert [each.read_bytes() for each in outside.iterdir()] == [data]
    assert "It holds" in document.read_text()


@pytest.mark.parametrize("ending", ["cancelled", "killed"])
def test_a_run_that_is_cut_short_is_completed_by_the_next(out, monkeypatch, ending):
    monkeypatch.setattr(export_module, "_QUICK_BATCH", 0)
    before, after = (
        [chat(f"Hi {n}", *more, id=f"c{n}", start=START + n) for n in range(4)] for more in ([], ["Hello"])
    )
    export(out, before, name_pattern="{title}")
    stale = (out / MANIFEST).read_bytes()
    job = job_for(out, after, name_pattern="{title}")
    steps = job.steps()
    while len(job.report.outcomes) < 2:
        next(steps)
    steps.close()
    if ending == "killed":
        (out / MANIFEST).write_bytes(stale)
        (out / ".chatbinder-0123456789ab.part").write_text("half")
    assert export(out, after, name_pattern="{title}", later=600).changes == {"unchanged": 2, "updated": 2}
    assert [b"Hello" in data for data in documents_in(out).values()] == [True] * 4
    assert not list(out.glob("*.part"))


def test_a_second_run_waits_for_the_first(out):
    steps = job_for(out, [chat("Lease", id="a")], name_pattern="{title}").steps()
    next(steps), next(steps)
    second = threading.Thread(target=lambda: export(out, [chat("Taxes", id="b")], name_pattern="{title}"))
    second.start()
    second.join(0.3)
    assert second.is_alive()
    list(steps)
    second.join()
    assert len(json.loads((out / MANIFEST).read_text())["documents"]) == len(documents_in(out)) == 2


def test_a_folder_that_makes_us_wait_gets_the_same_bytes(out):
    folder = WaitingFolder()
    for content in (SHORT, example_zip(), LONG):
        assert export(folder, content).changes == export(out, content).changes
    assert folder == {p.relative_to(out).as_posix(): p.read_bytes() for p in out.rglob("*") if p.is_file()}


@pytest.mark.parametrize("to", ["md", "json"])
def test_a_pattern_makes_folders_and_pictures_are_still_found(out, to):
    report = export(out, example_zip(), to, name_pattern="../{project}/{year}/{month}/{title}")
    assert report.outcomes[1].files == [f"2025/06/Harbour sketch.{to}"]
    path = out / report.outcomes[1].files[0]
    links = re.findall(r"[./]*assets/[\w.-]+", path.read_text())
    assert links
    assert all((path.parent / link).is_file() for link in links)
    assert listed(out) == documents_in(out).keys()


@pytest.mark.parametrize("more", [b"", b"\0"], ids=["the same source", "another source"])
def test_a_records_checksums_cover_earlier_runs_and_never_bless_a_change(out, more):
    export(out, source := example_zip(), record=True)
    export(out, [chat("Hi", id="c9")], record=True)
    assert (verify(out).checked, verify(out).findings) == (6, [])
    with (path := next(out.glob("*Wind*"))).open("a") as stream:
        stream.write("More")
    export(out, source + more, record=True)
    assert verify(out).findings == [("changed", path.name)]


def test_a_downloaded_record_has_the_checksums_that_a_folder_has(out):
    export(out, source := example_zip(), record=True)
    files, report = export_all(library_of(source), "md", record=True)
    assert files["SHA256SUMS"] == (out / "SHA256SUMS").read_bytes()
    assert [outcome.title for outcome in report.outcomes] == ["Kite knots", "Harbour sketch", "Wind speeds"]


@pytest.mark.parametrize("form", [{"record": True}, {"content_only": True}])
def test_a_record_or_a_clean_document_does_not_replace_the_transcript(out, form):
    export(out, SHORT, name_pattern="Same")
    before = documents_in(out)
    export(out, SHORT, name_pattern="Same", **form)
    assert before.items() < documents_in(out).items()
