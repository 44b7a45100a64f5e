"""The main job in WebKit, the engine of Safari, on one load of the page."""

import pytest

from chatbinder.api import Archive
from tests.support import stock
from tests.support.webkit import webkit


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with webkit(tmp_path_factory.mktemp("webkit")) as running:
        yield running


def test_an_export_is_searched_saved_pasted_onto_and_kept_as_a_file(tab, site, tmp_path):
    stock.find_the_harbour(tab, site, tmp_path, cores=2)
    stock.check_everything(tab, tmp_path)

    # WebKitGTK gives pages no file system.
    tab.click("#keep")
    tab.wait_for("document.querySelector('#notice-keep')?.textContent.includes('Save library as a file')")
    tab.click("#library-menu")
    items = "[...document.querySelectorAll('#menu button')]"
    tab.evaluate(f"{items}.find((item) => item.textContent === 'Save library as a file').click()")
    (saved := tmp_path / "saved.chatbinder").write_bytes(tab.take_download(".chatbinder"))
    with Archive(saved) as archive:
        assert len(archive.find()) == 10


def test_a_file_from_disk_names_the_browsers_that_can_run_it(tab, dist):
    tab.goto((dist / "chatbinder-offline-small.html").as_uri())
    tab.wait_for("document.querySelector('#notice-engine')")
    assert "Open this file in Chrome" in tab.evaluate("document.querySelector('#notice-engine').textContent")
