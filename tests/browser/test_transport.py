"""The channel between the page and Python, driven through handlers made for the purpose."""

import hashlib
import random
import shutil
import zipfile

import pytest

from assemble.cache import sha256
from tests.support.browser import edition_of, serving
from toolchain import ROOT

START = """async (client) => {
  const { startEngine } = await import(client);
  window.deaths = [];
  window.engine = startEngine({ handlers: "probe", onDeath: (error) => deaths.push(error.name) });
  window.early = engine.call("echo", "before Python was up");
  await engine.ready;
}"""


@pytest.fixture(scope="module")
def host(dist, tmp_path_factory):
    """The site, with an idle page and the probe beside the engine."""
    folder = shutil.copytree(
        dist, tmp_path_factory.mktemp("probe") / "site", ignore=shutil.ignore_patterns("*offline*.html")
    )
    assets = edition_of(folder)["assets"]
    (folder / assets["ui/main.js"]["url"]).write_text("")
    with zipfile.ZipFile(folder / assets["engine.zip"]["url"], "a") as engine:
        engine.write(ROOT / "tests/support/probe.py", "probe.py")
    listed, data = assets["engine.zip"], (folder / assets["engine.zip"]["url"]).read_bytes()
    entry = '"size":{size},"sha256":"{sha256}"'.format
    page = (folder / "index.html").read_text("utf-8")
    page = page.replace(entry(**listed), entry(size=len(data), sha256=sha256(data)))
    (folder / "index.html").write_text(page, "utf-8")
    with serving(folder) as server:
        yield server


@pytest.fixture(scope="module")
def probe(open_shared_page, host):
    page = open_shared_page(origins=[host.origin])
    page.goto(host.url)
    page.evaluate(START, host.url + edition_of(host.folder)["assets"]["ui/engine/client.js"]["url"])
    return page


def call(page, method, params=None):
    """The result, or the name of the error."""
    return page.evaluate("([m, p]) => engine.call(m, p).catch((error) => error.name)", [method, params])


def test_a_call_made_before_python_is_up_waits_for_it(probe):
    assert probe.evaluate("early")["params"] == "before Python was up"


def test_text_events_and_bytes_cross_unchanged(probe):
    assert probe.evaluate(
        r"""async () => {
          const events = [], text = "日本語 😀 \0 \ud800";
          const reply = await engine.call("echo", [text, null, 2 ** 40], { onEvent: (e) => events.push(e) });
          return [reply.params[0] === text, reply.params.slice(1), [...await reply.raw.bytes()], events];
        }"""
    ) == [True, [None, 2**40], [0, 255], [{"step": 1}]]


def test_an_exception_rejects_with_its_name_and_traceback(probe):
    name, message, stack = probe.evaluate("engine.call('fail').catch((e) => [e.name, e.message, e.stack])")
    assert (name, message) == ("ValueError", "no such luck")
    assert "probe.py" in stack


def test_a_long_job_lets_other_calls_run_and_unwinds_when_cancelled(probe):
    assert probe.evaluate(
        """async () => {
          const stop = new AbortController(), { promise: begun, resolve: onEvent } = Promise.withResolvers();
          const job = engine.call("spin", {}, { signal: stop.signal, onEvent }).catch((error) => error.name);
          await begun;
          const meanwhile = await engine.call("history");
          stop.abort();
          while (!(await engine.call("history")).length);
          return [meanwhile, await job];
        }"""
    ) == [[], "AbortError"]


def test_a_message_waits_no_longer_as_a_long_job_goes_on(probe):
    assert call(probe, "turns_waited") <= 3


def test_a_picked_archive_is_read_in_place(probe, tmp_path):
    members = {f"{size}.bin": random.Random(size).randbytes(size) for size in (0, 10, 700_000)}
    with zipfile.ZipFile(path := tmp_path / "três.zip", "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    probe.set_input_files("#files", path)
    read = "engine.call('unzip', { file: document.querySelector('#files').files[0] }).catch((e) => e.name)"
    digests = {name: hashlib.sha256(data).hexdigest() for name, data in members.items()}
    assert probe.evaluate(read) == {"path": "três.zip", "whole": True, "members": digests}
    path.unlink()
    # zipfile calls any OSError at the end of an archive "not a zip file".
    assert probe.evaluate(read) == "BadZipFile"


def test_a_spooled_file_reads_back_whole(probe):
    assert call(probe, "spool") is True


def test_a_streamed_archive_downloads_whole(probe):
    with probe.expect_download() as started:
        probe.evaluate(
            """async () => {
              const href = URL.createObjectURL(await engine.call("stream", { megabytes: 20 }));
              Object.assign(document.createElement("a"), { href, download: "all.zip" }).click();
            }"""
        )
    with zipfile.ZipFile(started.value.path()) as archive:
        assert (archive.testzip(), len(archive.namelist())) == (None, 20)


def test_output_that_the_browser_cannot_hold_is_an_error_and_not_a_broken_download(probe):
    # Playwright's contexts are private windows, whose Blobs stop at 2 GiB.
    flood = "(megabytes) => engine.call('flood', { megabytes }).then((b) => b.size >> 20, (e) => e.name)"
    assert probe.evaluate("async () => (window.held = await engine.call('flood', { megabytes: 1920 })).size")
    assert probe.evaluate(flood, 160) == "BlobStorageError"
    # Neither the failed job nor a download that the page has let go keeps the next batch out.
    probe.evaluate("window.held = null")
    assert probe.evaluate(flood, 160) == 160


def test_a_font_is_fetched_once_with_progress_and_after_a_failure_again(probe, host):
    font = "NotoSans_700Bold.ttf"
    size = edition_of(host.folder)["assets"][f"fonts/{font}"]["size"]
    fetch = """async (names) => {
      const events = [];
      return [await engine.call("fetch", names, { onEvent: (event) => events.push(event) }), events.at(-1)];
    }"""
    host.reachable = False
    assert call(probe, "fetch", [font]) == "DownloadError"
    host.reachable = True
    last = {"type": "download", "name": f"fonts/{font}", "done": size, "total": size}
    assert probe.evaluate(fetch, [font, "NotInThisEdition.ttf"]) == [{font: size}, last]
    assert probe.evaluate(fetch, [font]) == [{font: size}, None]


def test_every_shipped_module_finds_what_it_imports(probe):
    packages = ["chatbinder", "charset_normalizer", "latex2mathml", "markdown_it", "pygments.lexers"]
    names = probe.evaluate("(packages) => engine.call('import_everything', packages)", packages)
    assert {"chatbinder.readers.chatgpt", "chatbinder.writers.pdf", "pygments.lexers.rust"} <= set(names)


def test_a_dead_interpreter_is_reported_and_can_be_restarted(probe, guards):
    assert call(probe, "crash") == "EngineDied"
    assert probe.evaluate("deaths") == ["EngineDied"]
    assert call(probe, "history") == "EngineDied"
    assert probe.evaluate("engine.restart(), engine.call('history')") == []
    # The dying interpreter throws too, if it gets that far before its worker is ended.
    for guard in guards:
        guard.faults = [fault for fault in guard.faults if "pyodide.asm.mjs" not in fault]
