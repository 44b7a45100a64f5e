"""The built site, served under a sub-path with no special headers, and a watched Chromium."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmark.page import pretend_cores
from tests.support.browser import Guard, serving
from tests.support.chromium import launch_options
from toolchain import ROOT

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def dist(tmp_path_factory):
    """The folder of the built site. Of several test processes, the first builds and the others wait."""
    if built_already := os.environ.get("CHATBINDER_DIST"):
        return Path(built_already).resolve()
    run_folder = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        run_folder = run_folder.parent
    folder, outcome = run_folder / "dist", run_folder / "dist-outcome"
    try:
        folder.mkdir()
    except FileExistsError:
        deadline = time.monotonic() + 900
        while not outcome.exists() and time.monotonic() < deadline:
            time.sleep(0.2)
    else:
        command = [sys.executable, ROOT / "build" / "dist.py", folder]
        built = subprocess.run(command, capture_output=True, text=True, check=False)
        draft = outcome.with_suffix(".part")
        draft.write_text(f"The build failed:\n{built.stdout}{built.stderr}" if built.returncode else "")
        draft.rename(outcome)
    if failure := outcome.read_text():
        pytest.fail(failure, pytrace=False)
    return folder


@pytest.fixture(scope="session")
def server(dist):
    with serving(dist) as running:
        yield running


@pytest.fixture(scope="session")
def site(server):
    return server.url


# Not for the session: Playwright holds the thread's event loop, which other tests may want.
@pytest.fixture(scope="package")
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium


@pytest.fixture(scope="package")
def launching(chromium):
    return launch_options(chromium)


@pytest.fixture(scope="package")
def browser(chromium, launching):
    with chromium.launch(**launching) as running:
        yield running


@pytest.fixture(scope="module")
def guards():
    return []


@pytest.fixture(autouse=True)
def guarded(guards):
    """Fails any test during which a page asked another origin, broke its policy or threw."""
    yield
    for guard in guards:
        guard.check()


def _pages(browser, server, guards):
    contexts = []

    def open_page(origins=(), cores=1, **options):
        """`origins` are allowed besides the site's, and the options are those of a Playwright context.

        With one core the page starts no pool, which would cost each test seconds.
        """
        defaults = {"locale": "en-US", "timezone_id": "UTC", "service_workers": "block"}
        contexts.append(context := browser.new_context(**defaults | options))
        context.add_init_script(pretend_cores(cores))
        guards.append(Guard(context, [server.origin, *origins]))
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def open_page(browser, server, guards):
    yield from _pages(browser, server, guards)


@pytest.fixture(scope="module")
def open_shared_page(browser, server, guards):
    yield from _pages(browser, server, guards)


@pytest.fixture
def page(open_page):
    return open_page()


@pytest.fixture(scope="module")
def shared_page(open_shared_page):
    return open_shared_page()
