"""--library, --find, the filters and standard input."""

import io
import json
import resource
import subprocess
import sys
import time
from functools import partial

import pytest

from chatbinder import Archive, Query
from chatbinder.cli import main
from chatbinder.library.library_file import LibraryFile
from tests.support.chatgpt import START, assistant, chat, example_zip

COMMAND = [sys.executable, "-m", "chatbinder"]


@pytest.fixture(autouse=True)
def library(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "june.zip").write_bytes(example_zip())
    assert main(["june.zip", "--library", "all.db"]) == 0
    assert capsys.readouterr().err == "all.db: 3 new, 0 changed, 3 in all\n"
    (tmp_path / "june.zip").unlink()
    return tmp_path / "all.db"


@pytest.fixture
def listed(capsys):
    def listed(*flags):
        main([*flags, "--library", "all.db", "--list"])
        return [line.split("\t", 3)[3] for line in capsys.readouterr().out.splitlines()]

    return listed


def many(path, count):
    chats = [chat(f"Question {n}? " * 300, "Yes.", id=f"{path.name}{n}") for n in range(count)]
    path.write_text(json.dumps(chats))
    return path.name


def test_near_matches_are_listed_last_and_never_converted(listed, tmp_path):
    (tmp_path / "july.json").write_text(json.dumps([chat("Which harbor?", "This.", title="Maps", id="m")]))
    assert listed("july.json", "--find", "harbor") == ["Maps", "Harbour sketch\tnear"]
    assert main(["--library", "all.db", "--find", "harbor", "--to", "txt", "--out", "out"]) == 0
    assert [path.name.split()[1] for path in tmp_path.glob("out/*.txt")] == ["Maps"]
    assert main(["--library", "all.db", "--find", "harbuor sketch", "--to", "txt", "--out", "out"]) == 2


def test_filters_sort_and_the_persons_marks(listed, library, tmp_path):
    answer = assistant("Teak.", model_slug="O-9")
    july = [chat("Which wood?", answer, title="Deck", id="d", start=START - 9, gizmo_id="g-p-boat")]
    (tmp_path / "july.json").write_text(json.dumps(july))
    assert listed("july.json", "--sort", "title") == ["Deck", "Harbour sketch", "Kite knots", "Wind speeds"]
    file = LibraryFile(library, create=False)
    with file.library as kept, file.alone(), kept.transaction():
        kept.name_project("g-p-boat", "Ketch")
        kept.mark(
            "chatgpt:d", title="Planks", tags=("Wood",), omitted=frozenset([kept.load("chatgpt:d").current])
        )
    for flags in (
        "--model o-9",
        "--project ketch",
        "--tag wood",
        "--id d",
        "--platform ChatGPT --find planks",
    ):
        assert listed(*flags.split()) == ["Planks"]
    assert listed("--platform", "claude") == []
    assert listed("--id", "c1", "--id", "c3", "--sort", "oldest") == ["Kite knots", "Wind speeds"]
    main(["--library", "all.db", "--tag", "wood", "--to", "md", "--out", "out"])
    (text,) = [path.read_text() for path in tmp_path.glob("out/*Planks*.md")]
    assert "Which wood?" in text
    assert "Teak" not in text


def test_standard_input_is_read_as_a_paste(listed, monkeypatch):
    paste = b"You said:\nWhere is the buoy?\nChatGPT said:\nPast the pier.\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(paste)))
    assert listed("-", "--find", "pier") == ["Where is the buoy?"]


def test_reading_nothing_is_no_success_and_another_file_is_no_library(tmp_path, capsys):
    (notes := tmp_path / "notes.json").write_text('{"mine": true}')
    assert main(["notes.json", "--library", "all.db", "--list"]) == 2
    assert main(["all.db", "--library", "notes.json", "--list"]) == 2
    assert "notes.json: This is not a Chatbinder library" in capsys.readouterr().err
    assert notes.read_text() == '{"mine": true}'
    assert main(["--library", "typo.db", "--list"]) == 2
    assert not (tmp_path / "typo.db").exists()


def test_an_open_archive_holds_nobody_up_and_searches_what_they_added(library, tmp_path):
    with Archive(library=library) as archive:
        assert [hit.near for hit in archive.search("harbour")] == [False]
        assert main([many(tmp_path / "a", 2), "--library", "all.db", "--list", "--find", "kite"]) == 0
        assert len(archive.search("question")) == 2
        assert archive.search("question", Query(platform="claude")) == []


def test_commands_at_once_lose_nothing(listed, tmp_path):
    flags = ["--library", "new.db", "--list", "--find", "question", "--jobs", "1"]
    names = [many(tmp_path / name, 100) for name in "abc"]
    running = [subprocess.Popen([*COMMAND, name, *flags], stdout=subprocess.DEVNULL) for name in names]
    assert [process.wait() for process in running] == [0, 0, 0]
    with Archive(library="new.db") as archive:
        assert len(archive.search("question")) == 300


@pytest.mark.parametrize("end", ["killed", "full"])
def test_an_addition_that_is_cut_short_leaves_the_library_whole(library, tmp_path, end):
    command = [*COMMAND, many(tmp_path / "a", 1500), "--library", "all.db", "--jobs", "1"]
    size = library.stat().st_size + (1 << 20)
    if end == "full":
        limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (size, size))
        done = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit, check=False)
        assert (done.returncode, "What it held before is whole" in done.stderr) == (2, True)
    else:
        with subprocess.Popen(command) as process:
            while library.stat().st_size < size and process.poll() is None:
                time.sleep(0.001)
            process.kill()
    with Archive(library=library) as archive:
        report = archive.export("txt", "out", archive.find()[:5])
        assert (report.converted, report.failed) == (5, 0)
        assert 3 < len(archive.find()) < 1503
    with Archive("a", library=library) as archive:
        assert len(archive.find()) == 1503
