"""Exporting into a folder: on disk, or in memory with steps that wait as a browser's do."""

from dataclasses import replace

from chatbinder.bundle import Export
from chatbinder.bundle.folder import FolderSink
from chatbinder.bundle.sinks import Found
from chatbinder.jobs import Pending
from tests.support.exporting import library_of
from tests.support.writing import context_for


class WaitingFolder(dict):
    """Bytes by path. It has no time stamps, and does nothing until its step has been awaited."""

    overwrite = False

    def _wait(self):
        yield (pending := Pending())
        assert pending.done()

    def allowed(self, path):
        return path

    def lock(self):
        yield from self._wait()

    def unlock(self):
        pass

    def entries(self, below):
        yield from self._wait()
        lead, found = f"{below}/" * bool(below), set()
        for path, data in self.items():
            if path.startswith(lead):
                name, slash, _ = path.removeprefix(lead).partition("/")
                found.add(Found(lead + name, "folder") if slash else Found(path, "file", len(data)))
        return list(found)

    def read(self, path):
        yield from self._wait()
        return self[path]

    def write(self, path, file):
        yield from self._wait()
        self[path] = file.read()

    def remove(self, path):
        yield from self._wait()
        del self[path]


def job_for(out, content, to="md", later=0, overwrite=False, choices=None, **options):
    """`later` is in seconds."""
    library, context = library_of(content), context_for(**options)
    keys = [summary.key for summary in library.find()]
    folder = out if isinstance(out, WaitingFolder) else FolderSink(out, overwrite)
    return Export(library, keys, to, replace(context, now=context.now + later), folder, choices)


def export(out, content, to="md", **options):
    job = job_for(out, content, to, **options)
    for step in job.steps():
        if isinstance(step, Pending):
            step.set_result(b"")
    return job.report


def documents_in(out):
    """Bytes by relative path, without the assets and what Chatbinder adds."""
    paths = out if isinstance(out, WaitingFolder) else (p for p in out.rglob("*") if p.is_file())
    files = out if paths is out else {path.relative_to(out).as_posix(): path.read_bytes() for path in paths}
    return {
        name: data for name, data in files.items() if not name.startswith((".", "assets/", "chatbinder-"))
    }
