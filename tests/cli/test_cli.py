import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

import chatbinder
from chatbinder.bundle.folder import FolderSink
from chatbinder.cli import main
from chatbinder.files import File
from tests.support.chatgpt import assistant, chat, example_chats, example_zip, png, upload
from tests.support.samples import sample_params


@pytest.fixture
def run(tmp_path, capsys):
    def run(content, *flags):
        """The exit status, the output folder's files and what was said."""
        source = tmp_path / "export.bin"
        source.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        out = tmp_path / "out"
        status = main([str(source), "--to", "md", "--out", str(out), "--time-zone", "UTC", *flags])
        return status, sorted(path for path in out.rglob("[!.]*") if path.is_file()), capsys.readouterr()

    return run


def test_one_conversation_is_one_file(run):
    status, (path,), said = run([chat("Hi", "Hello")])
    assert status == 0
    assert path.read_text().startswith("# Kite knots\n")
    assert "Converted: 1." in said.err


def test_several_come_with_assets_a_report_and_an_index(run):
    status, paths, _ = run(example_zip())
    assert status == 0
    assert [path.suffix for path in paths] == [".md"] * 3 + [".png"] * 2 + [".html", ".txt"]


def test_input_that_is_cut_short_keeps_what_is_whole_and_exits_1(run):
    status, paths, said = run(json.dumps(example_chats()).encode()[:-200])
    assert (status, sum(path.suffix == ".md" for path in paths)) == (1, 2)
    assert "export.bin" in said.err


@pytest.mark.parametrize("content", [b"", b"hello", b"[]", {"a": 1}, b"PK\x03\x04junk", [chat()]])
def test_nothing_usable_exits_2_and_names_the_file(run, content):
    status, paths, said = run(content)
    assert (status, paths) == (2, [])
    assert "export.bin" in said.err


def test_a_missing_input_is_named(capsys):
    assert main(["nowhere.zip", "--list"]) == 2
    assert "nowhere.zip: No such file" in capsys.readouterr().err


@pytest.mark.parametrize(
    "flags",
    [["--time-zone", "Mars/Base"], ["--since", "soon"], ["--name-pattern", "{x}"], ["--region", "x!"]],
)
def test_a_senseless_value_is_named(run, capsys, flags):
    with pytest.raises(SystemExit, match="2"):
        run([chat("Hi")], *flags)
    assert flags[1] in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "titles"),
    [
        ([], ["Wind speeds", "Harbour sketch", "Kite knots"]),
        (["--search", "LARK"], ["Kite knots"]),
        (["--since", "2025-06-16", "--until", "2025-06-16"], ["Harbour sketch"]),
        (["--since", "2025", "--until", "2025-06", "--search", '"kite need"'], ["Wind speeds"]),
    ],
)
def test_listing_and_filtering(run, flags, titles):
    status, paths, said = run(example_zip(), "--list", *flags)
    assert (status, paths) == (0, [])
    assert [line.split("\t")[-1] for line in said.out.splitlines()] == titles


def test_a_filter_that_matches_nothing_is_no_success(run):
    assert run(example_zip(), "--until", "2024")[:2] == (2, [])


def test_flags_reach_the_document(run):
    thought = assistant(content={"content_type": "thoughts", "thoughts": [{"content": "Pondering"}]})
    flags = ["--reasoning", "--answers-only", "--no-times", "--language", "tr", "--redact-word", "Holt"]
    _, (path,), _ = run([chat("Who?", thought, assistant("Ms Holt"))], *flags, "--name-pattern", "{platform}")
    assert path.name == "ChatGPT.md"
    assert path.read_text().endswith("\n\n## Asistan\n\n> **Düşünme**\n> Pondering\n\nMs ‹WORD-1›\n")


def test_a_listed_word_that_is_nowhere_is_said_and_not_written(run):
    _, paths, said = run([chat("Who?", "Ms Holt"), *example_chats()[1:]], "--redact-word", "Holt\nQuarles")
    assert "not found on its own: Quarles\n" in said.err
    assert not any(b"Quarles" in path.read_bytes() or b"Holt" in path.read_bytes() for path in paths)


def test_a_nul_does_not_make_markdown_binary(run):
    _, (path,), _ = run([chat("a\0b", "c")])
    assert "a\ufffdb" in path.read_text()


def test_it_replaces_its_own_files_but_not_the_persons(run):
    _, (path,), _ = run([chat("Hi")])
    assert run([chat("Hi", "Again")])[1] == [path]
    path.write_text("my notes")
    _, paths, said = run([chat("Hi")])
    assert path.read_text() == "my notes"
    assert {p.name for p in paths} == {path.name, f"{path.stem} (2).md"}
    assert "(2).md" in said.err
    run([chat("Hi")], "--overwrite")
    assert path.read_text().startswith("# Kite knots")


def test_a_write_that_fails_leaves_the_old_file_and_nothing_else(tmp_path):
    class Failing(File.of("", b"").open().__class__):
        def read(self, size=-1):
            if self.tell():
                raise KeyboardInterrupt
            return super().read(2)

    sink = FolderSink(tmp_path)
    sink.put("a.md", File.of("", b"old"))
    with pytest.raises(KeyboardInterrupt):
        sink.put("a.md", File("", 4, lambda: Failing(b"new!")))
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_terminal_gets_a_progress_bar(tmp_path):
    (tmp_path / "export.zip").write_bytes(example_zip())
    ours, theirs = pty.openpty()
    subprocess.run(
        [sys.executable, "-m", "chatbinder", "export.zip", "--to", "md", "--out", "out"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(Path(chatbinder.__file__).parents[1]), "TQDM_NROWS": "24"},
        stderr=theirs,
        check=True,
    )
    shown = os.read(ours, 65_536)
    os.close(ours)
    os.close(theirs)
    assert b"\rWriting" in shown


def test_the_python_api_reads_an_unzipped_folder(tmp_path):
    folder = tmp_path / "export"
    folder.mkdir()
    (folder / "conversations.json").write_text(json.dumps([chat(upload("See", "file-a", "a.png"))]))
    (folder / "file-a.dat").write_bytes(png())
    report = chatbinder.convert(
        folder, to="md", out=tmp_path / "out", options=chatbinder.Options(times=False)
    )
    assert (report.converted, report.outcomes[0].notices) == (1, [])
    assert [path.read_bytes() for path in (tmp_path / "out" / "assets").iterdir()] == [png()]
    with pytest.raises(chatbinder.NothingToReadError):
        chatbinder.Archive(folder / "file-a.dat")


@pytest.mark.parametrize("sample", sample_params("*/*"))
def test_every_sample_converts_with_no_private_markup_left(sample, tmp_path):
    assert main([str(sample), "--to", "md", "--out", str(tmp_path), "--combine"]) == 0
    (text,) = [path.read_text() for path in tmp_path.glob("*.md")]
    assert "\n## " in text
    assert not [
        mark for mark in ("\ue200", "\ue203", "†", "<antArtifact", "<grok:", "file-service:") if mark in text
    ]
