"""A saved page of 20 MB against a tenth of it, in processor time inside this process."""

import html
import re
import shutil
import time
from pathlib import Path
from random import Random

from markdown_it import MarkdownIt

import chatbinder
from benchmark.exports import MB
from benchmark.prose import Prose
from chatbinder.memory import collect_rarely

_MEGABYTES = 20
_FORMULA = re.compile(r"\\[(\[]\s(.*?)\s\\[)\]]", re.S)
_CODE = re.compile(r"<pre>(<code.*?)</pre>", re.S)
_BUTTON = (
    '<span data-state="closed"><button class="rounded-lg text-token-text-secondary" aria-label="Copy">'
    f'<svg width="20" height="20"><path d="M12 3{"c1.5 0 2.7 1.2 2 2" * 14}"></path></svg></button></span>'
)


def _katex(formula: re.Match[str]) -> str:
    tex = "".join(f"&#{ord(character)};" for character in formula[1].replace("\n", " "))
    drawn = "".join(f'<span class="mord">{letter}</span>' for letter in filter(str.isalnum, formula[1]))
    return (
        '<span class="katex"><span class="katex-mathml"><math><semantics><mi>x</mi>'
        f'<annotation encoding="application/x-tex">{tex}</annotation></semantics></math></span>'
        f'<span class="katex-html" aria-hidden="true">{drawn}</span></span>'
    )


def _turn(number: int, role: str, kind: str, inside: str) -> str:
    return (
        f'<article data-testid="conversation-turn-{number}"><h5 class="sr-only">Said:</h5>'
        + '<div class="flex w-full min-w-0 flex-col gap-1 empty:hidden">' * 5
        + f'<div data-message-author-role="{role}" data-message-id="m{number}">'
        + f'<div class="{kind}">{inside}</div></div>{_BUTTON * 4}{"</div>" * 5}</article>'
    )


def _page(size: int) -> tuple[bytes, int]:
    """As ChatGPT draws a chat, behind its script and sidebar; and the number of its turns."""
    prose, markdown = Prose(Random(1)), MarkdownIt().enable("table")
    script = "".join(f'self.push([{at},"{prose.words(9, 9)}"]);' for at in range(size // 500))
    sidebar = "".join(f'<a href="/c/{at}">{prose.words(2, 5)}</a>' for at in range(100))
    pieces = [f"<!DOCTYPE html><title>Kites</title><script>{script}</script><nav>{sidebar}</nav>".encode()]
    held = len(pieces[0])
    while held < size:
        prose.pick_script()
        answer = markdown.render(_FORMULA.sub(_katex, prose.answer()))
        answer = _CODE.sub(rf"<pre><div>{_BUTTON}</div>\1</pre>", answer)
        prompt = _turn(2 * len(pieces) - 1, "user", "whitespace-pre-wrap", html.escape(prose.paragraph()))
        pieces.append((prompt + _turn(2 * len(pieces), "assistant", "markdown prose", answer)).encode())
        held += len(pieces[-1])
    return b"".join([*pieces, b"</body></html>"]), 2 * (len(pieces) - 1)


def _seconds(size: int, folder: Path, out: Path) -> float:
    data, turns = _page(size)
    (path := folder / "saved.html").write_bytes(data)
    shutil.rmtree(out, ignore_errors=True)
    began = time.process_time()
    chatbinder.convert(path, to="md", out=out)
    seconds = time.process_time() - began
    written = re.findall(r"^## (?:User|Assistant)\b", next(out.glob("*.md")).read_text("utf-8"), re.M)
    if len(written) != turns:
        raise RuntimeError(f"the document has {len(written)} turns instead of {turns}")
    return seconds


def against_a_tenth(folder: Path, out: Path) -> dict[str, float]:
    collect_rarely()
    folder.mkdir(parents=True, exist_ok=True)
    # The first only loads the readers.
    _, small, large = (_seconds(_MEGABYTES * MB // share, folder, out) for share in (200, 10, 1))
    return {f"{_MEGABYTES} MB to Markdown, s": large, "the whole / a tenth (at most 12)": large / small}
