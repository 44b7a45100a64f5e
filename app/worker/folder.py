"""A folder that the person picked, through the browser's File System Access interface."""

import asyncio
import re
import unicodedata
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, TypeVar

import js
from pyodide.ffi import JsException, create_once_callable, to_js

from chatbinder.bundle.sinks import COPY_BYTES, Found, Steps
from chatbinder.files import File
from chatbinder.jobs import Pending

T = TypeVar("T")

_REFUSED = ("NotAllowedError", "SecurityError")
_ABSENT = ("NotFoundError", "TypeMismatchError")
# Chromium refuses these in a name, as it does invisible formatting characters.
_TILDE_AT_AN_END = re.compile(r"(?<![^/])~|~(?![^/])")
_SHORTCUT = re.compile(r"\.(?=(?:lnk|scf|url)$)", re.IGNORECASE)


class PickedFolder:
    """A `Folder`. The browser cannot set a file's time, so the manifest's hashes alone decide."""

    overwrite = False

    def __init__(self, handle: Any) -> None:
        self._folders = {"": handle}
        # A step that has begun runs to its end, even if the export is cancelled, and they run in order.
        self._turn = asyncio.Lock()
        self._tasks: set[asyncio.Task[Any]] = set()
        self._waiting = js.AbortController.new()
        self._release: Callable[[], None] = lambda: None

    def allowed(self, path: str) -> str:
        if not path.isascii():
            path = "".join(one for one in path if unicodedata.category(one) != "Cf")
            path = "/".join(name.strip(" .") or "_" for name in path.split("/"))
        return _SHORTCUT.sub("_", _TILDE_AT_AN_END.sub("_", path))

    def lock(self) -> Steps[None]:
        return self._step(self._lock)

    def unlock(self) -> None:
        async def release() -> None:
            self._release()

        self._waiting.abort()
        self._start(release)

    def entries(self, below: str) -> Steps[list[Found]]:
        return self._step(self._entries, below)

    def read(self, path: str) -> Steps[bytes]:
        return self._step(self._read, path)

    def write(self, path: str, file: File) -> Steps[None]:
        return self._step(self._write, path, file)

    def remove(self, path: str) -> Steps[None]:
        return self._step(self._remove, path)

    def _start(self, work: Callable[..., Awaitable[T]], *arguments: object) -> asyncio.Task[T]:
        async def in_turn() -> T:
            async with self._turn:
                return await work(*arguments)

        self._tasks.add(task := asyncio.create_task(in_turn()))
        task.add_done_callback(self._tasks.discard)
        # After a cancel nobody asks how it ended.
        task.add_done_callback(asyncio.Task.exception)
        return task

    def _step(self, work: Callable[..., Awaitable[T]], *arguments: object) -> Steps[T]:
        pending, task = Pending(), self._start(work, *arguments)
        task.add_done_callback(lambda _: pending.set_result(b""))
        while not pending.done():
            yield pending
        try:
            return task.result()
        except JsException as error:
            raise (PermissionError if error.name in _REFUSED else OSError)(error.name) from None

    async def _lock(self) -> None:
        """Among the tabs of this site, which cannot tell folders apart but by name. A closed tab lets go."""
        held = js.Promise.new(create_once_callable(lambda resolve, _: setattr(self, "_release", resolve)))
        granted = asyncio.get_running_loop().create_future()

        def hold(_: object) -> object:
            granted.set_result(None)
            return held

        options = js.Object.new()
        options.signal = self._waiting.signal
        name = f"chatbinder-folder {self._folders[''].name}"
        request = asyncio.ensure_future(js.navigator.locks.request(name, options, create_once_callable(hold)))
        # It fails on a cancel, and where the page may keep nothing and so has no locks.
        request.add_done_callback(asyncio.Future.exception)
        await asyncio.wait([granted, request], return_when=asyncio.FIRST_COMPLETED)

    async def _folder(self, below: str, create: bool = False) -> Any:
        if below not in self._folders:
            above, _, name = below.rpartition("/")
            parent = await self._folder(above, create)
            self._folders[below] = await parent.getDirectoryHandle(name, create=create)
        return self._folders[below]

    async def _entries(self, below: str) -> list[Found]:
        try:
            handles = [handle async for handle in (await self._folder(below)).values()]
        except JsException as error:
            if below and error.name in _ABSENT:
                return []
            raise
        lead = f"{below}/" * bool(below)
        files = [handle for handle in handles if handle.kind == "file"]
        facts = await asyncio.gather(*(handle.getFile() for handle in files), return_exceptions=True)
        return [Found(lead + handle.name, "folder") for handle in handles if handle.kind != "file"] + [
            Found(lead + handle.name, "other")
            if isinstance(file, BaseException)
            else Found(lead + handle.name, "file", file.size)
            for handle, file in zip(files, facts, strict=True)
        ]

    async def _read(self, path: str) -> bytes:
        below, _, name = path.rpartition("/")
        file = await (await (await self._folder(below)).getFileHandle(name)).getFile()
        data: bytes = (await file.arrayBuffer()).to_bytes()
        return data

    async def _write(self, path: str, file: File) -> None:
        """The browser writes to a file of its own, which replaces ours when the stream is closed."""
        below, _, name = path.rpartition("/")
        folder = await self._folder(below, create=True)
        handle, stream = await folder.getFileHandle(name, create=True), None
        try:
            stream = await handle.createWritable()
            with file.open() as source:
                while chunk := source.read(COPY_BYTES):
                    await stream.write(to_js(chunk))
            await stream.close()
        except Exception:
            with suppress(JsException):
                if stream:
                    await stream.abort()
            with suppress(JsException):
                if not (await handle.getFile()).size:
                    await folder.removeEntry(name)
            raise

    async def _remove(self, path: str) -> None:
        below, _, name = path.rpartition("/")
        await (await self._folder(below)).removeEntry(name)
