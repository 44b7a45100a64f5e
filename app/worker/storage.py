"""The kept library's file, in the origin's private file system."""

import asyncio
import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path

import js
import pyodide_js
from pyodide.ffi import JsException, to_js

from chatbinder.files import NoRoomError
from chatbinder.library.database import connect, explained, prepared

# app/ui/keep/store.js looks for this folder, and erases it.
_FOLDER, _FILE = "chatbinder", "library.sqlite"
# The worker of a page that was just reloaded may still hold the file.
_TRIES, _PAUSE_SECONDS = 20, 0.1


class InUseError(Exception):
    """Another tab has the library open."""


class NoStorageError(Exception):
    """The browser gives this page no file system: some private windows, and a page opened from disk."""


async def open_database(resources: ExitStack, create: bool) -> sqlite3.Connection:
    """It is this worker's alone until `resources` is closed. Also raises LibraryError and NoRoomError."""
    for _ in range(_TRIES):
        try:
            mount = js.eval(Path(__file__).with_name("mounting.js").read_text("utf-8"))
            resources.callback(
                await mount(pyodide_js.FS, _FOLDER, to_js([_FILE, f"{_FILE}-journal"]), create)
            )
            break
        except JsException as error:
            if error.name == "QuotaExceededError":
                raise NoRoomError(error.message) from None
            if error.name not in ("NoModificationAllowedError", "InvalidStateError"):
                raise NoStorageError(error.message) from None
        await asyncio.sleep(_PAUSE_SECONDS)
    else:
        raise InUseError
    with explained():
        db = resources.enter_context(closing(connect(f"/{_FOLDER}/{_FILE}")))
        for setting in ("locking_mode = EXCLUSIVE", "journal_size_limit = 0", "journal_mode = TRUNCATE"):
            db.execute(f"PRAGMA {setting}")
    return prepared(db)
