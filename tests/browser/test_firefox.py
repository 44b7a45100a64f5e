"""The main job in stock Firefox."""

import io

import docx
import pytest

from tests.support.chatgpt import example_zip
from tests.support.firefox import firefox
from tests.support.pdfs import Pdf

STATUS = "document.querySelector('#status').textContent"


# A private window keeps Blobs in memory, where an ordinary one uses temporary files.
@pytest.fixture(scope="module", params=["ordinary", "private"])
def tab(tmp_path_factory, request):
    with firefox(tmp_path_factory.mktemp("firefox"), private=request.param == "private") as running:
        yield running


def find_the_harbour(tab, url, tmp_path):
    (path := tmp_path / "export.zip").write_bytes(example_zip())
    tab.goto(url)
    tab.pick("#files", path)
    tab.wait_for(f"{STATUS}.startsWith('3 conversations')")
    tab.click("#search")
    tab.type("HARBOUR")
    tab.wait_for(f"{STATUS}.startsWith('1 of 3 conversations')")


def export(tab, format_name):
    tab.wait_for("!document.querySelector('#export').disabled")
    select = f"Object.assign(document.querySelector('#format'), {{ value: '{format_name}' }})"
    tab.evaluate(f"{select}.dispatchEvent(new Event('change', {{ bubbles: true }}))")
    tab.click("#export")
    tab.wait_for("document.querySelector('#notice-export, #notice-failure')")
    assert tab.evaluate("document.querySelector('.notice.trouble')?.textContent") is None
    return tab.take_download(f".{format_name}")


def check_word(tab):
    document = docx.Document(io.BytesIO(export(tab, "docx")))
    assert "Here is the harbour." in [paragraph.text for paragraph in document.paragraphs]
    assert len(document.inline_shapes) == 2


def check_pdf(tab):
    assert "Here is the harbour." in Pdf(export(tab, "pdf")).text


def test_an_export_is_searched_and_saved_as_word_and_pdf(tab, site, tmp_path):
    find_the_harbour(tab, site, tmp_path)
    check_word(tab)
    check_pdf(tab)
    requests = [event["request"]["url"] for event in tab.events if "request" in event]
    assert site in requests
    assert [url for url in requests if not url.startswith((site, "blob:", "data:"))] == []
    assert [event["text"] for event in tab.events if event.get("level") == "error"] == []


def test_the_one_file_edition_opens_from_disk(tab, dist, tmp_path):
    find_the_harbour(tab, (dist / "chatbinder-offline.html").as_uri(), tmp_path)
    check_word(tab)
    check_pdf(tab)


def test_the_small_edition_opens_from_disk(tab, dist, tmp_path):
    find_the_harbour(tab, (dist / "chatbinder-offline-small.html").as_uri(), tmp_path)
    check_word(tab)


def test_a_library_is_kept_except_in_a_private_window(tab, site, tmp_path, request):
    find_the_harbour(tab, site, tmp_path)
    tab.click("#keep")
    if request.node.callspec.params["tab"] == "private":
        tab.wait_for("document.querySelector('#notice-keep')?.textContent.includes('private window, is')")
        return
    tab.wait_for("document.documentElement.dataset.library === 'kept'")
    tab.goto(site)
    tab.wait_for(f"{STATUS}.startsWith('3 conversations')")
    tab.click("#search")
    tab.type("HARBOUR")
    tab.wait_for(f"{STATUS}.startsWith('1 of 3 conversations')")
    check_word(tab)
    tab.click("#forget")
    tab.wait_for("document.querySelector('#forget').hidden")
