"""Running the library and the export job in memory."""

from chatbinder.api import _run, _workers
from chatbinder.bundle import Export
from chatbinder.bundle.files import export_for
from chatbinder.files import File
from chatbinder.library import Library
from tests.support.reading import as_bytes, in_memory
from tests.support.writing import context_for


class MemorySink(dict):
    def is_free(self, name):
        return True

    def put(self, name, file):
        assert name not in self
        self[name] = file.read()


def library_of(*contents):
    """A library of files that are given as bytes, text, paths or JSON values."""
    library = Library(in_memory)
    list(library.add(File.of(f"input-{n}", as_bytes(content)) for n, content in enumerate(contents)))
    return library


def export_all(library, format_name, jobs=1, context=None, **options):
    """The files by name, and the report."""
    sink = MemorySink()
    keys = [summary.key for summary in library.find()]
    job = Export(library, keys, format_name, context or context_for(**options), sink)
    with _workers(jobs, pays=True) as workers:
        _run(job.steps(workers), None)
    return sink, job.report


def exported(library, keys, format_name, choices=None, **options):
    sink = MemorySink()
    job = export_for(format_name)(library, keys, format_name, context_for(**options), sink, choices)
    _run(job.steps(), None)
    return sink, job.report


def documents(files):
    return {name: data for name, data in files.items() if not name.startswith(("assets/", "chatbinder-"))}


def converted(content, format_name, **options):
    """The one document that a file makes."""
    (data,) = documents(export_all(library_of(content), format_name, **options)[0]).values()
    return data
