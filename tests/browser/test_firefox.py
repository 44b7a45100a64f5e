"""The main job in stock Firefox."""

import pytest

from tests.support.firefox import firefox
from tests.support.stock import check_everything, check_word, find_the_harbour, search, visit


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("firefox")) as running:
        yield running


def check_requests_and_errors(tab, site):
    requests = [event["request"]["url"] for event in tab.events if "request" in event]
    assert site in requests
    assert [url for url in requests if not url.startswith((site, "blob:", "data:"))] == []
    assert [event["text"] for event in tab.events if event.get("level") == "error"] == []


def test_an_export_is_kept_searched_and_saved_as_word_and_pdf(tab, site, tmp_path):
    tab.events.clear()
    find_the_harbour(tab, site, tmp_path)
    check_word(tab)
    tab.click("#keep")
    tab.wait_for("document.documentElement.dataset.library === 'kept'")
    visit(tab, site, cores=2)
    search(tab)
    check_everything(tab, tmp_path)
    check_requests_and_errors(tab, site)
    tab.click("#forget")
    tab.wait_for("document.querySelector('#forget').hidden")


def test_the_one_file_edition_opens_from_disk(tab, dist, tmp_path):
    find_the_harbour(tab, (dist / "chatbinder-offline.html").as_uri(), tmp_path, cores=2)
    check_everything(tab, tmp_path)


def test_a_private_window_does_all_but_keep_and_runs_the_small_edition(site, dist, tmp_path):
    """It holds Blobs in memory, where an ordinary one uses temporary files."""
    with firefox(tmp_path, private=True) as tab:
        find_the_harbour(tab, site, tmp_path, cores=2)
        check_everything(tab, tmp_path)
        check_requests_and_errors(tab, site)
        tab.click("#keep")
        tab.wait_for("document.querySelector('#notice-keep')?.textContent.includes('private window, is')")
        find_the_harbour(tab, (dist / "chatbinder-offline-small.html").as_uri(), tmp_path)
        check_word(tab)
