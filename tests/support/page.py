"""Using the page as a person does, for tests that share one running engine."""

import io
import json
import re
import zipfile
from pathlib import Path

from playwright.sync_api import expect

from tests.support.browser import PATIENCE_MS, download, start
from toolchain import NODE_MODULES

PHONE = {"width": 375, "height": 720}
DESKTOP = {"width": 1280, "height": 720}
NARROWEST = {"width": 320, "height": 568}
AUDIT = """async () => {
  const rules = { "target-size": { enabled: true } };
  const { violations } = await axe.run({ resultTypes: ["violations"], preload: false, rules });
  const faults = violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
  const panes = "html, section, .leaf-body, #list-view, #notices, .card, .fields, #tiles";
  const wide = [...document.querySelectorAll(panes)].filter((pane) => {
    const { left, right } = pane.getBoundingClientRect();
    return pane.scrollWidth > pane.clientWidth || left < 0 || right > innerWidth;
  });
  return [...faults, ...wide.map(({ id, className }) => `too wide: ${id || className}`)];
}"""


def give(page, files):
    """Picks files, given by name as bytes or as values to be written as JSON."""
    contents = {
        name: data if isinstance(data, bytes) else json.dumps(data).encode() for name, data in files.items()
    }
    payloads = [
        {"name": name, "mimeType": "application/octet-stream", "buffer": data}
        for name, data in contents.items()
    ]
    page.set_input_files("#files", payloads)


def counted(page, status=r"\d+ conversations"):
    """Waits until reading has ended and the status line says this."""
    expect(page.locator("#status")).to_have_text(re.compile(f"^{status}$"), timeout=PATIENCE_MS)


def afresh(page, site, files=None):
    """Brings a page to its first screen with the default settings, and then opens `files`, if any."""
    if page.url != site:
        start(page, site)
    page.set_viewport_size(DESKTOP)
    page.keyboard.press("Escape")
    if page.is_visible("#resume"):
        page.click("#resume")
    if page.is_visible("#desk"):
        # Clicking these for real, between every two tests, would take longer than the tests do.
        page.evaluate(
            """() => {
                const words = document.querySelector("#redact-words");
                words.value = "";
                words.dispatchEvent(new Event("blur"));
                const buttons = `#reset-options, #redact:checked, #close-options,
                    #toggle-filters[aria-expanded=true]`;
                for (const button of document.querySelectorAll(buttons)) button.click();
            }"""
        )
        choose(page, "#library-menu", "Close all conversations")
    if files:
        give(page, files)
        counted(page)
    return page


def audit(page):
    """What axe-core objects to, and what runs over sideways. Leaves the page at its narrowest."""
    if not page.evaluate("'axe' in window"):
        page.evaluate((NODE_MODULES / "axe-core" / "axe.min.js").read_text("utf-8"))
    faults = []
    # Contrast depends on the scheme and the rest on the width, so two audits cover the four looks.
    for size, scheme in [(DESKTOP, "dark"), (NARROWEST, "light")]:
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        faults += page.evaluate(AUDIT)
    return faults


def example(page):
    page.click("#example")
    counted(page, "9 conversations")
    return page


def row(page, title):
    return page.locator(".row").filter(has=page.locator(".title", has_text=title))


def listed(page, *titles):
    expect(page.locator(".row .title")).to_have_text(list(titles))


def read(page, title):
    row(page, title).get_by_role("button").click()
    expect(page.locator("#reader-title")).to_have_text(title)
    expect(page.locator("#reader")).to_have_attribute("aria-busy", "false")


def turn(index):
    return f'.turn[data-index="{index}"]'


def choose(page, button, item):
    page.click(button)
    page.get_by_role("menuitem", name=item, exact=True).click()


def copied(page, button, item, media_type="text/plain"):
    page.evaluate("document.querySelector('#toast').replaceChildren()")
    choose(page, button, item)
    expect(page.locator("#toast")).to_have_text("Copied")
    script = "async type => (await (await navigator.clipboard.read())[0].getType(type)).text()"
    return page.evaluate(script, media_type)


def download_from_menu(page, button, item):
    with page.expect_download(timeout=PATIENCE_MS) as started:
        choose(page, button, item)
    return started.value.suggested_filename, Path(started.value.path()).read_bytes()


def export(page, format_name, button="#export"):
    page.select_option("#format", format_name)
    return download(page, button)


def markdown(page, button="#export"):
    """What Export gives as Markdown, from one file or several."""
    name, data = export(page, "md", button)
    return b"\n".join(documents(name, data, ".md").values()).decode()


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def documents(name, data, extension):
    """The converted conversations of a download, by name, without the report, the index and the pictures."""
    files = members(data) if name.endswith(".zip") else {name: data}
    return {
        n: content
        for n, content in files.items()
        if n.endswith(extension) and not n.startswith(("assets/", "chatbinder-"))
    }


def limit_blobs(page, size):
    """As in a full private window, a larger Blob is made without complaint but cannot be read."""
    page.workers[-1].evaluate(
        """size => {
            const slice = (self.realSlice ??= Blob.prototype.slice);
            Blob.prototype.slice = function (...range) {
                const isLost = this.size > size && !(this instanceof File);
                if (isLost) throw new DOMException("", "NotReadableError");
                return slice.apply(this, range);
            };
        }""",
        size,
    )
