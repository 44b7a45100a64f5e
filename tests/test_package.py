"""The package, installed as a user would: outside the checkout, with no Node."""

import os
import shutil
import subprocess
import sys
import venv

import docx
import pytest

from tests.support.chatgpt import chat, export_zip
from tests.support.pdfs import Pdf
from toolchain import ROOT, VENV_BIN

ANSWER = "Use a rolling hitch."


@pytest.fixture
def run(tmp_path):
    """Runs a program in an empty folder, with only git on PATH."""
    (tools := tmp_path / "tools").mkdir()
    (tools / "git").symlink_to(shutil.which("git"))
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {
        "PATH": str(tools)
    }

    def run_program(*command):
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stdout + done.stderr

    return run_program


def built_wheel(run, folder):
    # By way of the source distribution, which shows that to be complete too.
    build = f"import os, hatchling.build as b; os.chdir({str(ROOT)!r}); b.build_sdist({str(folder)!r})"
    run(sys.executable, "-c", build)
    run(
        sys.executable,
        "-m",
        "pip",
        "wheel",
        "--no-deps",
        "--no-cache-dir",
        "--no-build-isolation",
        *folder.glob("*.tar.gz"),
    )
    (wheel,) = folder.glob("chatbinder-*-py3-none-any.whl")
    return wheel


def last_commit(run, folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [built_wheel, last_commit])
def test_it_installs_and_writes_markdown_word_and_pdf(source, run, tmp_path):
    venv.create(tmp_path / "venv", symlinks=os.name != "nt")
    programs = tmp_path / "venv" / VENV_BIN.name
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        programs / "python",
        "install",
        "--no-compile",
        source(run, tmp_path),
    )
    (tmp_path / "export.zip").write_bytes(export_zip([chat("Which knot slides?", ANSWER)]))
    written = {}
    for name in ("md", "docx", "pdf"):
        run(programs / "chatbinder", "export.zip", "--to", name, "--out", name)
        (written[name],) = (tmp_path / name).glob(f"*.{name}")
    assert ANSWER in written["md"].read_text("utf-8")
    assert ANSWER in [paragraph.text for paragraph in docx.Document(written["docx"]).paragraphs]
    assert ANSWER in Pdf(written["pdf"].read_bytes()).text
