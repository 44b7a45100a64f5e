"""The main job in stock Firefox."""

import pytest

from tests.support.firefox import firefox
from tests.support.stock import (
    check_paste,
    check_pdf,
    check_pool_and_diagram,
    check_word,
    find_the_harbour,
    search,
)


# A private window keeps Blobs in memory, where an ordinary one uses temporary files.
@pytest.fixture(scope="module", params=["ordinary", "private"])
def tab(tmp_path_factory, request):
    with firefox(tmp_path_factory.mktemp("firefox"), private=request.param == "private") as running:
        yield running


def test_an_export_is_searched_and_saved_as_word_and_pdf(tab, site, tmp_path):
    find_the_harbour(tab, site, tmp_path, cores=2)
    check_word(tab)
    check_pdf(tab)
    check_paste(tab)
    check_pool_and_diagram(tab, tmp_path)
    requests = [event["request"]["url"] for event in tab.events if "request" in event]
    assert site in requests
    assert [url for url in requests if not url.startswith((site, "blob:", "data:"))] == []
    assert [event["text"] for event in tab.events if event.get("level") == "error"] == []


def test_the_one_file_edition_opens_from_disk(tab, dist, tmp_path):
    find_the_harbour(tab, (dist / "chatbinder-offline.html").as_uri(), tmp_path, cores=2)
    check_word(tab)
    check_pdf(tab)
    check_paste(tab)
    check_pool_and_diagram(tab, tmp_path)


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
    search(tab)
    check_word(tab)
    tab.click("#forget")
    tab.wait_for("document.querySelector('#forget').hidden")
