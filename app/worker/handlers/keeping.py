"""Keeping the library on this device, and saving it as a file."""

import shutil
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from chatbinder.files import NoRoomError
from chatbinder.library import Library
from chatbinder.library.copying import copy
from chatbinder.library.database import LibraryError, connect, explained, prepared
from chatbinder.locales import Labels
from worker.blobs import Blob, BlobStream
from worker.calls import Call, handler
from worker.clock import Locale
from worker.driving import drive
from worker.reports import Advancing, few
from worker.session import session
from worker.storage import open_database

# With its index, a library takes about this many bytes for each one of its models.
_ROOM_PER_BYTE = 3


@dataclass(frozen=True, slots=True)
class Room:
    text: int
    files: int


@dataclass(frozen=True, slots=True)
class Attached:
    # Why the stored library cannot be used, if it cannot.
    problem: str = ""
    count: int = 0
    # The last visit ended while something was being added.
    unfinished: bool = False
    keeps_files: bool = False
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Saved:
    file: Blob
    # How many conversations were too damaged to copy.
    failed: int


@handler
async def room(call: Call[None]) -> Room:
    """About how many bytes keeping the library would take. The text of a kept one is not measured."""
    library = session.library
    query = "SELECT total(length(model)) FROM models"
    models = 0 if library.kept else library.db.execute(query).fetchone()[0] + library.spared
    return Room(int(models * _ROOM_PER_BYTE), sum(entry.file_bytes for entry in library.entries.values()))


@handler
async def attach(call: Call[Advancing], create: bool, with_files: bool, locale: Locale) -> Attached:
    """Merges what is open into the stored library, which then takes its place."""
    library, labels = session.library, Labels(locale.language)
    with ExitStack() as resources:
        try:
            stored = Library(db=await open_database(resources, create), kept=True)
            unfinished = "unfinished" in stored.flags
            if library:
                with stored.transaction():
                    stored.flag("keeps_files", with_files or "keeps_files" in stored.flags)
                    stored.flag("unfinished", True)
            copied = None
            # The person may go on renaming, or adding, meanwhile.
            while library and copied != library.revision:
                copied = library.revision
                await drive(call, copy(library, stored))
            if "unfinished" in stored.flags:
                # A full disk must not keep the library shut.
                with suppress(NoRoomError), stored.transaction():
                    stored.flag("unfinished", False)
        except LibraryError as error:
            return Attached(labels.problem(error.problem("Chatbinder")).partition(": ")[2])
        if library is not session.library or not stored:
            return Attached(unfinished=unfinished)
        library.take_over(stored)
        library.resources.push(resources.pop_all())
    session.changed()
    warnings = tuple(few(list(map(labels.problem, stored.problems))))
    return Attached("", len(library), unfinished, "keeps_files" in library.flags, warnings)


@handler
async def save_library(call: Call[Advancing], with_files: bool) -> Saved:
    """A fresh copy, so that it holds no trace of what was removed."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "library")
        with explained(), closing(connect(path)) as db:
            saved = Library(db=prepared(db), kept=True)
            with saved.transaction():
                saved.flag("keeps_files", with_files)
            await drive(call, copy(session.library, saved))
        stream = BlobStream()
        with path.open("rb") as file:
            shutil.copyfileobj(file, stream)
    return Saved(stream.finish("application/vnd.sqlite3"), len(saved.skipped))
