"""The steps that Firefox and WebKit are both taken through. A tab is a `Firefox` or a `WebKit`."""

import io
import zipfile

import docx

from benchmark.page import pretend_cores
from tests.support.chatgpt import chat, example_zip, export_zip
from tests.support.diagrams import FLOW, drawings, fenced
from tests.support.pdfs import Pdf

STATUS = "document.querySelector('#status').textContent"
# Sets `pooled` once a worker of the pool has finished a task.
WATCH_POOL = """(() => {
  const post = MessagePort.prototype.postMessage;
  MessagePort.prototype.postMessage = function (message, transfer) {
    window.pooled ||= message?.[2]?.includes?.('"method":"task_done"');
    post.call(this, message, transfer);
  };
})()"""
_COPY = """addEventListener("copy", (event) => {
  event.clipboardData.setData("text/plain", "Why does a kite rise?");
  event.clipboardData.setData("text/html", "<p>Why does a <b>kite</b> rise?</p>");
  event.preventDefault();
}, { once: true })"""


def visit(tab, url, cores):
    tab.goto(url)
    # In time: the pool is sized once Python is up.
    tab.evaluate(f"void {pretend_cores(cores)}")


def find_the_harbour(tab, url, tmp_path, cores=1):
    (path := tmp_path / "export.zip").write_bytes(example_zip())
    visit(tab, url, cores)
    tab.pick("#files", path)
    search(tab)


def search(tab):
    tab.wait_for(f"{STATUS}.startsWith('3 conversations')")
    tab.click("#search")
    tab.type("HARBOUR")
    tab.wait_for(f"{STATUS}.startsWith('1 of 3 conversations')")


def export(tab, format_name, suffix=None):
    tab.wait_for("!document.querySelector('#export').disabled")
    select = f"Object.assign(document.querySelector('#format'), {{ value: '{format_name}' }})"
    tab.evaluate(f"{select}.dispatchEvent(new Event('change', {{ bubbles: true }}))")
    tab.click("#export")
    tab.wait_for("document.querySelector('#notice-export, #notice-failure')")
    assert tab.evaluate("document.querySelector('.notice.trouble')?.textContent") is None
    return tab.take_download(suffix or f".{format_name}")


def check_word(tab):
    document = docx.Document(io.BytesIO(export(tab, "docx")))
    assert "Here is the harbour." in [paragraph.text for paragraph in document.paragraphs]
    assert len(document.inline_shapes) == 2


def check_pdf(tab):
    assert "Here is the harbour." in Pdf(export(tab, "pdf")).text


def check_paste(tab):
    """With the browser's own clipboard."""
    tab.evaluate(_COPY)
    tab.click("#search")
    tab.evaluate("document.querySelector('#search').select()")
    tab.press_with_control("c")
    tab.evaluate("document.activeElement.blur()")
    tab.press_with_control("v")
    tab.wait_for("document.querySelector('.turn strong')?.textContent === 'kite'")


def check_pool_and_diagram(tab, tmp_path):
    """Whatever else is open is exported too."""
    chats = [chat("Draw", fenced(FLOW) if n == 0 else "Knot " * 20_000, id=f"p{n}") for n in range(6)]
    (path := tmp_path / "more.zip").write_bytes(export_zip(chats))
    tab.pick("#files", path)
    tab.wait_for("document.querySelector('#notice-added')")
    tab.wait_for("document.documentElement.dataset.workers >= 2")
    tab.evaluate(WATCH_POOL)
    with zipfile.ZipFile(io.BytesIO(export(tab, "html", ".zip"))) as archive:
        pages = [archive.read(name) for name in archive.namelist() if name.endswith(".html")]
    assert tab.evaluate("window.pooled") is True
    assert sum(b"Knot Knot" in page for page in pages) == 5
    assert [source for page in pages for source in drawings(page)] == [FLOW]


def check_everything(tab, tmp_path):
    """Once the harbour is found, on a visit with two cores."""
    check_word(tab)
    check_pdf(tab)
    check_paste(tab)
    check_pool_and_diagram(tab, tmp_path)
