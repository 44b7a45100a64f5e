"""Running the command and its peers. Times are wall-clock seconds."""

import compileall
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from toolchain import ROOT, VENV_BIN, run

_PANDOC_INPUT = (
    "markdown+tex_math_single_backslash+lists_without_preceding_blankline+hard_line_breaks-raw_html"
)


@dataclass(frozen=True, slots=True)
class Run:
    seconds: float
    peak_bytes: int


def _timed(*command: str | Path) -> Run:
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        sys.exit(f"This failed: {' '.join(map(str, command))}")
    return Run(time.perf_counter() - began, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))


def _emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    os.sync()
    return folder


def compile_engine() -> None:
    """As pip does for the peer, and for our package when it is not installed in place."""
    compileall.compile_dir(ROOT / "app" / "chatbinder", quiet=1)


def chatbinder(export: Path, format_name: str, out: Path, *flags: str) -> Run:
    return _timed(VENV_BIN / "chatbinder", export, "--to", format_name, "--out", _emptied(out), *flags)


def install_convoviz(folder: Path) -> Path:
    """It needs Python 3.12 or later: this one, one on PATH, or the one that CHATBINDER_PEER_PYTHON names."""
    program = folder / "bin" / "convoviz"
    if not program.exists():
        own = sys.executable if sys.version_info >= (3, 12) else "python3.12"
        run(os.environ.get("CHATBINDER_PEER_PYTHON", own), "-m", "venv", folder)
        run(folder / "bin" / "pip", "install", "--quiet", "convoviz==0.7.6")
    return program


def convoviz(program: Path, export: Path, out: Path) -> Run:
    flags = ("--no-interactive", "--quiet", "--outputs", "markdown")
    return _timed(program, *flags, "--input", export, "--output", _emptied(out))


def pandoc(transcripts: Path) -> float:
    """Converts each Markdown file of a folder to Word, one run each."""
    program = shutil.which("pandoc") or sys.exit("The benchmark needs pandoc on PATH.")
    flags = ("-f", _PANDOC_INPUT, "--resource-path", transcripts)
    return sum(
        _timed(program, path, *flags, "-o", path.with_suffix(".docx")).seconds
        for path in sorted(transcripts.glob("*.md"))
    )
