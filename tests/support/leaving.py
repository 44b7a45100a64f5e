"""Everything that an export lets out, as one text to search."""

import io
import zipfile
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


def exported(library, format_name, choices=None, **options):
    """The files by name, report and index included, and each source that Typst drew from."""
    sink, drawn = MemorySink(), []
    run_typst = compiler.run_typst

    def recording(typst, source, **settings):
        drawn.append(source.decode())
        return run_typst(typst, source, **settings)

    keys = [summary.key for summary in library.find()]
    job = Export(library, keys, format_name, context_for(**options), sink, choices)
    with patch.object(compiler, "run_typst", recording):
        list(job.steps())
    if len(keys) == 1:
        job.save_report()
    return sink, drawn


def all_that_leaves(library, format_name, choices=None, **options):
    files, drawn = exported(library, format_name, choices, **options)
    return "".join([*(readable(name, data) for name, data in files.items()), *drawn]).lower()
