"""Saving into a folder, for which one of the site's private file system stands in, and context files."""

import re

import pytest
from playwright.sync_api import expect

from chatbinder.writers.context.words import count_words
from tests.bundle.folders import export as export_by_command
from tests.support.chatgpt import chat, example_zip
from tests.support.page import afresh, choose, documents, export

PICKER = """window.folder = async () =>
        (await navigator.storage.getDirectory()).getDirectoryHandle(window.picked, {create: true});
    window.showDirectoryPicker = async () => {
        if (window.refusal) throw new DOMException("", window.refusal);
        return folder();
    };"""
READ = """async () => {
    const files = {};
    const walk = async (folder, lead) => {
        for await (const [name, one] of folder) {
            if (one.kind === "directory") await walk(one, `${lead}${name}/`);
            else files[lead + name] = [...new Uint8Array(await (await one.getFile()).arrayBuffer())];
        }
    };
    await walk(await folder(), "");
    return files;
}"""
WRITE = """async files => {
    for (const [path, bytes] of Object.entries(files)) {
        const names = path.split("/");
        let at = await folder();
        for (const name of names.slice(0, -1)) at = await at.getDirectoryHandle(name, {create: true});
        const stream = await (await at.getFileHandle(names.at(-1), {create: true})).createWritable();
        await stream.write(new Uint8Array(bytes));
        await stream.close();
    }
}"""
PLAIN = {"preset": "transcript", "notes": False, "context": False, "max_words": 400_000, "name_pattern": ""}


@pytest.fixture
def page(shared_page, site, request):
    afresh(shared_page, site, {"export.zip": example_zip()})
    shared_page.evaluate(f"name => {{ {PICKER} window.picked = name; }}", request.node.name[:40])
    remember(shared_page, **PLAIN)
    return shared_page


def remember(page, **settings):
    script = """async settings => {
        const loaded = performance.getEntriesByType("resource").map(({name}) => name);
        (await import(loaded.find(name => name.endsWith("/settings.js")))).remember(settings);
    }"""
    page.evaluate(script, settings)


def save(page, told, format_name="md"):
    page.select_option("#format", format_name)
    page.evaluate("document.querySelector('#notice-export')?.remove()")
    choose(page, "#library-menu", "Save into a folder")
    expect(page.locator("#notice-export")).to_contain_text(told)
    return saved(page)


def saved(page):
    return {name: bytes(data) for name, data in page.evaluate(READ).items()}


def on_disk(out):
    return {path.relative_to(out).as_posix(): path.read_bytes() for path in out.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("to", "options"), [("docx", {}), ("md", {"notes": True, "name_pattern": "a/{title}"})]
)
def test_the_page_and_the_command_take_turns_without_copies(page, tmp_path, to, options):
    page.evaluate("name => { window.picked = name; }", to)
    remember(page, **options)
    files = save(page, "New: 3. Updated: 0. Unchanged: 0.", to)
    assert save(page, "New: 0. Updated: 0. Unchanged: 3.", to).keys() == files.keys()
    for name, data in files.items():
        (tmp_path / "first" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "first" / name).write_bytes(data)
    assert not export_by_command(tmp_path / "first", example_zip(), to, **options).changes["new"]
    assert on_disk(tmp_path / "first").keys() == files.keys()

    export_by_command(tmp_path / "second", example_zip(), to, **options)
    page.evaluate("name => { window.picked = name; }", f"{to} again")
    page.evaluate(WRITE, {name: list(data) for name, data in on_disk(tmp_path / "second").items()})
    assert save(page, "New: 0.", to).keys() == files.keys()


def test_it_waits_for_another_tab_and_can_be_cancelled_meanwhile(page):
    hold = """() => new Promise(held => navigator.locks.request(`chatbinder-folder ${picked}`,
        () => new Promise(release => { window.release = release; held(); })))"""
    waiting = "async count => { while ((await navigator.locks.query()).pending.length !== count); }"
    page.evaluate(hold)
    choose(page, "#library-menu", "Save into a folder")
    page.evaluate(waiting, 1)
    page.click("#cancel")
    page.evaluate(waiting, 0)
    choose(page, "#library-menu", "Save into a folder")
    page.evaluate(waiting, 1)
    assert not saved(page)
    page.evaluate("release()")
    expect(page.locator("#notice-export")).to_contain_text("New: 3.")


def test_a_cancelled_run_is_finished_by_the_next(page, site):
    afresh(page, site, {"many.json": [chat("Hi", "Ho", title=f"K\u200d{n}", id=str(n)) for n in range(120)]})
    page.select_option("#format", "md")
    choose(page, "#library-menu", "Save into a folder")
    page.evaluate(
        """async () => {
            while ((await Array.fromAsync((await folder()).keys())).length < 5);
            document.querySelector("#cancel").click();
        }"""
    )
    expect(page.locator("#toast")).to_contain_text("cancelled")
    files = save(page, "120 conversations are in the folder")
    assert not re.search("New: (120|0)", page.inner_text("#notice-export"))
    assert len([name for name in files if re.search(r" K\d+ \w{6}\.md$", name)]) == len(files) - 3 == 120


def test_a_refusal_is_explained_and_leaves_nothing(page):
    page.evaluate("window.refusal = 'NotAllowedError'")
    save(page, "may not write")
    page.evaluate("window.refusal = ''")
    page.workers[-1].evaluate(
        """() => {
            self.writable = FileSystemFileHandle.prototype.createWritable;
            FileSystemFileHandle.prototype.createWritable = async () => {
                throw new DOMException("", "NotAllowedError");
            };
        }"""
    )
    assert not save(page, "may not write")
    page.workers[-1].evaluate("() => { FileSystemFileHandle.prototype.createWritable = self.writable; }")
    save(page, "New: 3.")


def test_the_gallerys_files_go_into_a_folder_once(page):
    for _ in range(2):
        page.evaluate("document.querySelector('#notice-export')?.remove()")
        choose(page, "#library-menu", "Files")
        page.locator("#gallery").get_by_text("Save into a folder").click()
        expect(page.locator("#notice-export")).to_contain_text("2 files are in the folder")
        assert sum(name.endswith(".png") for name in saved(page)) == 2


def test_the_bar_offers_a_folder_only_for_a_selection(page):
    expect(page.locator("#save-folder")).to_be_hidden()
    expect(page.locator("#context-size")).to_be_hidden()
    page.check("#tick-all")
    page.click("#save-folder")
    expect(page.locator("#notice-export")).to_contain_text("3 conversations are in the folder")


def test_the_size_of_context_files_is_told_beforehand(page):
    remember(page, preset="context", context=True, max_words=10)
    page.select_option("#format", "md")
    expect(page.locator("#context-size")).to_contain_text("at least 50")
    remember(page, max_words=90)
    expect(page.locator("#context-size")).to_contain_text("Tokens")
    told = page.inner_text("#context-size")
    files = documents(*export(page, "md"), ".md")
    assert len(files) > 1
    assert f"Files: {len(files)} · Words: {sum(count_words(one.decode()) for one in files.values())} " in told
