"""The command's processes: the same output as one, and nothing left behind."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import chatbinder
from chatbinder import api, processes
from chatbinder.bundle import Export
from chatbinder.bundle import export as export_module
from chatbinder.bundle.rendering import render_job
from chatbinder.cli import main
from chatbinder.files import File
from chatbinder.library import Library, adding
from chatbinder.library import library as library_module
from chatbinder.library.database import temporary_database
from chatbinder.options import Choice
from chatbinder.processes import Processes
from chatbinder.writers.registry import FORMATS
from tests.support.chatgpt import chat, export_zip, png, upload
from tests.support.exporting import MemorySink, documents, export_all, library_of
from tests.support.reading import as_bytes, zipped
from tests.support.writing import context_for

CHATS = [
    chat(upload(f"Mail n{n % 4}@example.org", f"file-{n % 2}", "a.png"), f"**Yes** {n}", id=f"c{n}")
    for n in range(6)
]
EXPORT = export_zip(CHATS, {"file-0.dat": png(), "file-1.dat": png()[:12]})


@pytest.fixture(autouse=True)
def one_conversation_a_task(monkeypatch):
    monkeypatch.setattr(export_module, "_QUICK_BATCH", 0)
    monkeypatch.setattr(export_module, "_SLOW_BATCH", 0)
    monkeypatch.setattr(adding, "_FIRST_BATCH_BYTES", 0)


@pytest.mark.parametrize("format_name", FORMATS)
def test_several_processes_write_the_bytes_that_one_does(format_name):
    library, options = library_of(EXPORT), {"redact": True, "name_pattern": "{title}"}
    assert export_all(library, format_name, jobs=2, **options) == export_all(library, format_name, **options)


@pytest.mark.parametrize("platform", ["linux", "win32"], ids=["forked", "spawned"])
def test_several_processes_read_what_one_does(tmp_path, monkeypatch, platform):
    monkeypatch.setattr(api, "_INPUT_WORTH_PROCESSES", 0)
    monkeypatch.setattr(processes, "sys", type("sys", (), {"platform": platform}))
    (path := tmp_path / "outer.zip").write_bytes(zipped({"inner.zip": EXPORT}))
    with chatbinder.Archive(path) as one, chatbinder.Archive(path, jobs=2) as two:
        assert one._library.entries == two._library.entries
        assert all(entry.file_bytes for entry in two._library.entries.values())


def test_workers_write_pdf_after_this_process_has(tmp_path):
    (path := tmp_path / "export.zip").write_bytes(EXPORT)
    script = """import sys, chatbinder.api
chatbinder.api._SLOW_WORTH_PROCESSES = 0
with chatbinder.Archive(sys.argv[1]) as archive:
    for jobs in (1, 2):
        print(archive.export("pdf", f"{sys.argv[2]}/{jobs}", jobs=jobs).converted)"""
    assert (
        subprocess.check_output([sys.executable, "-c", script, path, tmp_path], timeout=60).split()
        == [b"6"] * 2
    )


def deadly_render_job(task, host):
    if b"Yes** 3" in task:
        os._exit(1)
    return (yield from render_job(task, host))


@pytest.mark.parametrize("batch", [0, 10**6])
def test_a_process_that_dies_costs_one_conversation(monkeypatch, batch):
    monkeypatch.setattr(export_module, "_QUICK_BATCH", batch)
    monkeypatch.setattr(export_module, "render_job", deadly_render_job)
    files, report = export_all(library_of(EXPORT), "md", jobs=2)
    assert (report.converted, report.failed, len(documents(files))) == (5, 1, 5)


def test_a_picture_whose_name_is_taken_is_linked_under_its_new_one():
    class Occupied(MemorySink):
        def is_free(self, name):
            return "(2)" in name or "/" not in name

    sink = Occupied()
    list(Export(library_of(EXPORT), ["chatgpt:c0"], "md", context_for(), sink).steps())
    (picture,), (text,) = [name for name in sink if "/" in name], documents(sink).values()
    assert picture.replace(" (2)", "%20%282%29").encode() in text


def test_a_download_names_no_conversation_or_file_that_was_not_chosen():
    library = library_of([chat("Hi", id=id_, title=f"Title {id_}") for id_ in "abc"], b'[{"mapping": {')
    turns = frozenset(library.load("chatgpt:c").messages)
    sink = MemorySink()
    list(
        Export(
            library, list(library.entries), "md", context_for(), sink, {"chatgpt:c": Choice(omitted=turns)}
        ).steps()
    )
    assert [
        word for word in (b"Title c", b"input-1", b"no messages") if word in b"".join(sink.values())
    ] == []
    assert b"input-1" in export_all(library, "md")[0]["chatbinder-report.txt"]


def test_full_temporary_storage_is_named(tmp_path, monkeypatch, capsys):
    def cramped():
        db = temporary_database()
        db.execute("PRAGMA max_page_count = 12")
        return db

    monkeypatch.setattr(library_module, "temporary_database", cramped)
    (path := tmp_path / "export.json").write_bytes(as_bytes([chat("word " * 100_000)]))
    assert main([str(path), "--list"]) == 2
    assert "Temporary storage" in capsys.readouterr().err


def test_a_cancelled_read_keeps_what_it_had_stored():
    library = Library()
    with Processes(2) as workers:
        steps = library.add([File.of("export.zip", EXPORT)], workers)
        while not library:
            next(steps)
        steps.close()
    assert all(library.load(key).messages for key in library.entries)


def children_of(pid):
    return [
        int(child)
        for task in Path(f"/proc/{pid}/task").iterdir()
        for child in (task / "children").read_text().split()
    ]


def is_running(pid):
    status = Path(f"/proc/{pid}/status")
    return status.exists() and "zombie" not in status.read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="it finds the processes in /proc")
@pytest.mark.parametrize("number", ["SIGTERM", "SIGKILL"])
def test_ending_the_command_ends_its_processes(tmp_path, number):
    (tmp_path / "export.json").write_bytes(as_bytes([chat("Hi " * 9000, id=f"c{n}") for n in range(40)]))
    command = [
        sys.executable,
        "-m",
        "chatbinder",
        "export.json",
        "--to",
        "pdf",
        "--out",
        "out",
        "--jobs",
        "2",
    ]
    source = {"PYTHONPATH": str(Path(chatbinder.__file__).parents[1])}
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | source) as process:
        while len(workers := children_of(process.pid)) < 2:
            time.sleep(0.01)
        process.send_signal(getattr(signal, number))
    for _ in range(500):
        time.sleep(0.02 * any(map(is_running, workers)))
    assert not any(map(is_running, workers))
    assert not list(tmp_path.rglob("*.part"))
