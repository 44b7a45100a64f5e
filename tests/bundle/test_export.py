import gc
import io
import re
import zipfile
from datetime import UTC, datetime
from urllib.parse import unquote

import pytest

from chatbinder.bundle import DownloadSink, Export
from chatbinder.bundle import export as export_module
from chatbinder.bundle.rendering import Document
from chatbinder.bundle.store import OutputError
from chatbinder.writers.markdown.writer import MarkdownWriter
from tests.support.chatgpt import chat, example_zip, export_zip, png, upload
from tests.support.exporting import MemorySink, documents, export_all, library_of
from tests.support.writing import context_for


class OneWay(io.RawIOBase):
    """Like the page's download stream, it cannot seek."""

    def __init__(self, room=1 << 30):
        self.data, self.room = b"", room

    def writable(self):
        return True

    def write(self, data):
        if self.room and len(self.data) + len(data) > self.room:
            self.room = 0
            raise OSError("full")
        self.data += bytes(data)
        return len(data)


def download(keys, format_name="md", stream=None):
    stream = stream or OneWay()
    sink = DownloadSink(stream, datetime(2026, 9, 19, tzinfo=UTC))
    list(Export(library_of(example_zip()), keys, format_name, context_for(), sink).steps())
    return sink.close(), stream.data


def test_one_conversation_downloads_bare_and_anything_more_as_a_zip():
    name, data = download(["chatgpt:c1"])
    assert name.endswith(".md")
    assert data.startswith(b"# Kite knots\n")
    name, data = download(["chatgpt:c2"])
    assert re.fullmatch(r"2025-06-16 Harbour sketch \w{6}\.zip", name)
    assert len(zipfile.ZipFile(io.BytesIO(data)).namelist()) == 3
    name, data = download(["chatgpt:c1", "chatgpt:c3"])
    assert name == "chatbinder-2026-09-19.zip"
    assert zipfile.ZipFile(io.BytesIO(data)).namelist()[2:] == [
        "chatbinder-index.html",
        "chatbinder-report.txt",
    ]


def test_a_full_sink_ends_the_job_rather_than_failing_each_conversation():
    with pytest.raises(OutputError, match="full"):
        download(["chatgpt:c2", "chatgpt:c1"], stream=OneWay(room=100))


def test_every_link_in_the_documents_and_the_index_leads_to_a_file():
    files, _ = export_all(library_of(example_zip()), "md")
    text = b"".join(documents(files).values()).decode() + files["chatbinder-index.html"].decode()
    links = {unquote(a or b) for a, b in re.findall(r'\]\((assets/[^)]+)\)|href="([^"]+)"', text)}
    assert links == set(files) - {"chatbinder-index.html", "chatbinder-report.txt"}
    assert sum(name.startswith("assets/") and name.endswith(".png") for name in files) == 2


def test_a_file_is_saved_once_under_a_safe_name_and_namesakes_stay_apart():
    uploads = [upload("See", f"file-{id_}", "../../a (1).jpg") for id_ in "aab"]
    archive = export_zip([chat(*uploads)], {"file-a.dat": png(), "file-b.dat": png(9, 9)})
    saved = [name for name in export_all(library_of(archive), "md")[0] if "/" in name]
    assert len(saved) == 2
    assert all(re.fullmatch(r"assets/a-\(1\)-\w{8}\.png", name) for name in saved)


@pytest.mark.parametrize("combine", [False, True])
def test_one_failing_conversation_does_not_stop_the_rest(monkeypatch, combine):
    add = MarkdownWriter.add
    monkeypatch.setattr(MarkdownWriter, "add", lambda self, t: 1 / 0 if t.id == "c2" else add(self, t))
    files, report = export_all(library_of(example_zip()), "md", combine=combine)
    assert (report.converted, report.failed, report.complete) == (2, 1, False)
    assert len(documents(files)) == (1 if combine else 2)
    assert b"Harbour sketch\n  - Could not be converted: ZeroDivisionError" in files["chatbinder-report.txt"]


def test_the_report_lists_losses_by_conversation():
    chats = [chat(upload("See", "file-gone", "gone.png")), chat(title="Blank", id="c2"), chat("Hi", id="c3")]
    files, report = export_all(library_of(chats), "md")
    assert (report.converted, report.empty, report.complete) == (2, 1, True)
    text = files["chatbinder-report.txt"].decode()
    assert re.search(r"Kite knots \(.*\.md\)\n  - File not in the export: gone\.png", text)
    assert "no messages\n  - Blank" in text


def test_the_report_of_a_selection_names_no_other_conversation():
    chats = [chat("Hi", id=id_) for id_ in "abc"] + [chat(title="Private", id="d")]
    sink = MemorySink()
    list(Export(library_of(chats), ["chatgpt:a", "chatgpt:b"], "md", context_for(), sink).steps())
    assert b"Private" not in sink["chatbinder-report.txt"]


def test_a_very_large_combined_document_comes_in_volumes(monkeypatch):
    monkeypatch.setattr(export_module, "_VOLUME_BYTES", 150)
    chats = [chat("word " * 20, id=id_, title=f"Title {id_}") for id_ in "abcde"]
    files, report = export_all(library_of(chats), "md", combine=True)
    assert list(documents(files)) == [f"2026-09-19 Conversations part {n}.md" for n in (1, 2, 3)]
    assert all(outcome.title.encode() in files[outcome.files[0]] for outcome in report.outcomes)


def test_written_documents_are_freed_without_the_collector():
    keys = list(library_of(example_zip()).entries)
    gc.collect()
    gc.disable()
    try:
        assert download(keys)[1]
        assert not any(type(one) is Document for one in gc.get_objects())
    finally:
        gc.enable()
