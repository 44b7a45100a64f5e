"""Everything that an export lets out, as one text to search."""

import io
import zipfile
from contextlib import contextmanager
from unittest.mock import patch

import pypdfium2

from chatbinder.bundle import Export
from chatbinder.writers.typeset import compiler
from tests.support.exporting import MemorySink
from tests.support.writing import context_for


def readable(name, data):
    """A file's name and all the text in it, packed or not."""
    if data.startswith(b"PK\3\4"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        return name + "".join(readable(member, archive.read(member)) for member in archive.namelist())
    text = name + data.replace(b"\0", b"").decode(errors="ignore")
    if data.startswith(b"%PDF-1"):
        document = pypdfium2.PdfDocument(data)
        text += "".join(page.get_textpage().get_text_range() for page in document)
        text += str(document.get_metadata_dict()) + "".join(mark.get_title() for mark in document.get_toc())
    return text


@contextmanager
def drawing():
    """Gathers each source that Typst draws from, which is all the text that a PNG can show."""
    sources = []
    run_typst = compiler.run_typst

    def recording(typst, source, **settings):
        sources.append(source.decode())
        return run_typst(typst, source, **settings)

    with patch.object(compiler, "run_typst", recording):
        yield sources


def all_that_leaves(library, format_name, choices=None, **options):
    """In lower case, with the report and the index."""
    sink = MemorySink()
    keys = [summary.key for summary in library.find()]
    job = Export(library, keys, format_name, context_for(**options), sink, choices)
    with drawing() as drawn:
        list(job.steps())
    if len(keys) == 1:
        list(job.save_report(always=True))
    return "".join([*(readable(name, data) for name, data in sink.items()), *drawn]).lower()
