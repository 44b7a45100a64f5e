"""From one library into another: opening a saved library, saving one, and starting to keep one."""

import tempfile
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from chatbinder.files import File, NoRoomError
from chatbinder.jobs import batched
from chatbinder.library.checking import DAMAGED
from chatbinder.library.database import LibraryError, connect, explained, prepared
from chatbinder.library.library import Library, Skipped
from chatbinder.library.marks import UNMARKED
from chatbinder.library.merging import merged
from chatbinder.library.provenance import note_checksums
from chatbinder.library.summary import entry_of
from chatbinder.model import Problem, Progress

# The text and files in one transaction, where each conversation counts a little for being one.
_BATCH_BYTES, _EACH = 2 << 20, 2000
_PROMPTS = "SELECT key, mark, guessed FROM prompts WHERE key = ? AND typeof(mark) = 'blob'"


def copy(source: Library, target: Library) -> Generator[Progress, None, None]:
    """Merges every conversation, with its files and the person's marks. Each is whole after any step."""
    yield from note_checksums(source, source.entries, Progress(0, 1))
    entries = dict(source.entries)
    sizes = {key: _EACH + entry.summary.length + entry.file_bytes for key, entry in entries.items()}
    done, total = 0, sum(sizes.values())
    with target.transaction():
        for project in source.projects.keys() - target.projects.keys():
            target.name_project(project, source.projects[project])
    for keys in batched(entries, sizes.__getitem__, _BATCH_BYTES):
        with target.transaction():
            for key in filter(source.entries.__contains__, keys):
                _copy_one(source, target, key)
        done += sum(map(sizes.__getitem__, keys))
        yield Progress(done, total)


def _copy_one(source: Library, target: Library, key: str) -> None:
    entry, held = source.entries[key], target.entries.get(key)
    with explained():
        prompts = source.db.execute(_PROMPTS, (key,)).fetchall()
    if source.kept or held:
        conversation, sources = source.load(key), entry.sources
        if not conversation.messages:
            target.unlisted[key] = Skipped(conversation.title, DAMAGED)
            return
        if held:
            ours, theirs = target.load(key), conversation
            conversation = merged(ours, theirs, is_log=bool(prompts))
            target.hand_on(target.marks.get(key), ours, conversation)
            target.hand_on(source.marks.get(key), theirs, conversation)
            sources = tuple(dict.fromkeys([*held.sources, *sources]))
        entry, model = entry_of(conversation, sources)
    else:
        model = source.stored(key)
    target.put(entry, model, partial(source.file, key))
    target.db.executemany("REPLACE INTO prompts VALUES (?, ?, ?)", prompts)
    if not held and (mark := source.marks.get(key)):
        target.set_mark(key, target.marks.get(key, UNMARKED).joined(mark))


def opening(file: File, target: Library, meet: Callable[[str, File], None]) -> Iterator[Progress | Problem]:
    """Merges a saved library into `target`, and gives each of its keys to `meet`."""
    try:
        with ExitStack() as resources:
            source = yield from _opened(file, resources)
            if not source:
                yield Problem("library_empty", file.path)
            yield from source.problems
            if "keeps_files" in source.flags and "keeps_files" not in target.flags:
                target.files.lenders += source.files.lenders
                target.resources.push(resources.pop_all())
            yield from copy(source, target)
            for key in source.entries:
                meet(key, file)
    except LibraryError as error:
        yield error.problem(file.path)
    except NoRoomError:
        raise
    except OSError as error:
        yield Problem("library_unreadable", file.path, error.strerror or str(error), incomplete=True)


def _opened(file: File, resources: ExitStack) -> Generator[Progress, None, Library]:
    """SQLite is given a copy: it needs a path, and would write to a file that it finds half written."""
    path = Path(resources.enter_context(tempfile.TemporaryDirectory()), "library")
    with file.open() as stream, path.open("wb") as out:
        out.truncate(file.size)
        while out.write(stream.read(8 << 20)):
            yield Progress(0, 1)
    with explained():
        db = resources.enter_context(closing(connect(path)))
    return Library(db=prepared(db), kept=True)
