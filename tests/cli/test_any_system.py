"""The command as a real process. The workflow runs this file on Windows and macOS too."""

import ctypes
import io
import subprocess
import sys
from types import SimpleNamespace

import docx
import pytest

from chatbinder.cli import arguments, main
from tests.support.chatgpt import chat, export_zip
from tests.support.pdfs import Pdf

TITLE = "凧 Змей: why?"


@pytest.fixture
def export(tmp_path):
    chats = [chat(f"Knot {n}?", "A lark's head, $x^2$.", id=f"c{n}", title=f"{TITLE} {n}") for n in range(6)]
    # An archive inside an archive goes through temporary storage.
    (path := tmp_path / "Ünï 凧.zip").write_bytes(export_zip([], {"inner.zip": export_zip(chats)}))
    return path


def run(*words):
    done = subprocess.run([sys.executable, "-m", "chatbinder", *words], capture_output=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


def test_a_library_is_listed_and_written_twice_into_one_folder(export, tmp_path):
    library, out = tmp_path / "chats.chatbinder", tmp_path / "Документы"
    assert run(export, "--library", library, "--list").count(TITLE) == 6
    for _ in range(2):
        run("--library", library, "--to", "docx", "--out", out, "--jobs", "2")
    documents = list(out.glob("*.docx"))
    assert len(documents) == 6
    assert any("lark's head" in one.text for one in docx.Document(documents[0]).paragraphs)


def test_workers_write_pdf(export, tmp_path):
    run(export, "--to", "pdf", "--out", tmp_path / "out", "--jobs", "2")
    assert ["Knot" in Pdf(path.read_bytes()).text for path in (tmp_path / "out").glob("*.pdf")] == [True] * 6


def test_on_windows_a_redirected_list_keeps_every_letter(export, monkeypatch):
    monkeypatch.setattr("chatbinder.cli.run.sys", pretended := SimpleNamespace(**vars(sys)))
    pretended.platform, pretended.stdout = "win32", io.TextIOWrapper(io.BytesIO(), "cp1252")
    monkeypatch.setattr(sys, "stdout", pretended.stdout)
    assert main([str(export), "--list"]) == 0
    pretended.stdout.flush()
    assert TITLE in pretended.stdout.buffer.getvalue().decode()


def test_on_windows_dates_follow_the_system_s_region(monkeypatch):
    for name in ("LC_ALL", "LC_TIME", "LANG"):
        monkeypatch.delenv(name, raising=False)
    kernel32 = SimpleNamespace(GetUserDefaultLocaleName=lambda name, _: setattr(name, "value", "en-GB"))
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel32), raising=False)
    monkeypatch.setattr(arguments, "sys", SimpleNamespace(platform="win32"))
    given = arguments.build_parser().parse_args(["export.zip", "--list"])
    assert arguments.options_from(given).region == "en-GB"
