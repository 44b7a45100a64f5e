"""The worker's end of the message protocol; app/ui/engine/connection.js is the page's, and describes it."""

import asyncio
import dataclasses
import inspect
import json
import time
import traceback
from collections.abc import Awaitable, Callable, Iterable, Mapping
from functools import partial, wraps
from itertools import count
from typing import Any, Generic, Literal, TypeVar

import js
import msgspec
from pyodide.ffi import JsBuffer, create_proxy, to_js

from chatbinder.locales import Labels
from chatbinder.writers.diagrams.request import DrawingNeed
from chatbinder.writers.writer import Need
from worker.assets import DownloadError, provide
from worker.blobs import Blob, Buffer, on_crowded

# Short enough that a keystroke's search gets its turn unnoticed while a long job runs.
_TURN_SECONDS = 0.03

Event = TypeVar("Event", contravariant=True)


@dataclasses.dataclass(frozen=True, slots=True)
class Downloading:
    """The event that the page's own loader adds while `Call.fetch` waits."""

    type: Literal["download"]
    done: int
    total: int


@dataclasses.dataclass(slots=True)
class Directory:
    """A FileSystemDirectoryHandle, which the page's type checker knows by its `kind`."""

    kind: Literal["directory"]
    handle: Any = dataclasses.field(init=False)


async def give_way() -> None:
    """Lets the page's messages in, and other calls run.

    Not `asyncio.sleep(0)`: Pyodide posts a message for each callback and runs all that are due at any one, so
    spare messages pile up ahead of the page's, each worth a whole turn. Timers may slow in a hidden tab.
    """
    channel = js.MessageChannel.new()
    channel.port2.postMessage(None)
    try:
        await js.Promise.new(lambda resolve, _: setattr(channel.port1, "onmessage", resolve))
    finally:
        channel.port1.close()


class Call(Generic[Event]):
    """One request from the page, as its handler sees it. A `Call[None]` emits no events."""

    def __init__(self, dispatcher: "Dispatcher", number: int, params: Any) -> None:
        self.params = params
        self._dispatcher = dispatcher
        self._number = number
        self._turn_began = time.monotonic()

    def emit(self, event: Event) -> None:
        """Passes `event` to the caller's `onEvent`."""
        self._dispatcher.send("event", self._number, event)

    async def checkpoint(self) -> None:
        """Lets other calls run, if this one has had its turn. Raises CancelledError if it was cancelled."""
        if time.monotonic() - self._turn_began >= _TURN_SECONDS:
            await give_way()
            self._turn_began = time.monotonic()

    async def fetch(self, need: Need) -> None:
        """Provides whatever this edition has of what a writer needs. Raises DownloadError."""
        await provide(need.names, partial(self._dispatcher.load, self._number))
        if isinstance(need, DrawingNeed):
            from worker.diagrams import draw

            await draw(need, partial(self._dispatcher.ask, "draw", self._number))


Handler = Callable[[Call[Any]], Awaitable[object]]
Function = TypeVar("Function", bound=Callable[..., Awaitable[object]])

HANDLERS: dict[str, Handler] = {}

# No call overtakes one that waits for its language.
_in_order = asyncio.Lock()


def _languages(parameters: Iterable[object]) -> list[str]:
    """Those named by a locale, by options, or by something that has options."""
    named = (getattr(getattr(one, "options", one), "language", None) for one in parameters)
    return list(filter(None, named))


def handler(function: Function) -> Function:
    """Offers `function(call, ...)` to the page under its name, with its parameters converted to their types.

    A language that they name is fetched first.
    build/assemble/protocol.py gives the same annotations to the page's type checker.
    """

    @wraps(function)
    async def answer(call: Call[Any]) -> object:
        types = inspect.get_annotations(function)
        given = {name: msgspec.convert(value, types[name]) for name, value in call.params.items()}
        async with _in_order:
            await call.fetch(Need(tuple(Labels(language).asset for language in _languages(given.values()))))
        return await function(call, **given)

    if HANDLERS.setdefault(function.__name__, answer) is not answer:
        raise ValueError(f"two handlers are named {function.__name__}")
    return function


@handler
async def ping(call: Call[None]) -> None:
    """Shows that nothing holds this worker up."""


class Dispatcher:
    """Runs each call as a task of its own."""

    def __init__(self, port: Any, handlers: Mapping[str, Handler]) -> None:
        self._port = port
        self._handlers = handlers
        self._tasks: dict[int, asyncio.Task[None]] = {}
        self._asked: dict[int, asyncio.Future[Any]] = {}
        self._tickets = count()

    def listen(self) -> None:
        self._port.onmessage = create_proxy(self._receive)
        on_crowded.append(lambda: self._port.postMessage("crowded"))
        self.send("ready", 0, None)

    def send(self, kind: str, number: int, body: object) -> None:
        blobs, transfer = js.Array.new(), js.Array.new()

        def encode(value: Any) -> object:
            if isinstance(value, bytes | bytearray):
                value = Blob.of(value)
            if isinstance(value, Buffer):
                transfer.push(buffer := to_js(value.data).buffer)
                return {"$blob": blobs.push(buffer) - 1}
            if isinstance(value, Blob):
                return {"$blob": blobs.push(value.handle) - 1}
            if isinstance(value, msgspec.Struct):
                return msgspec.structs.asdict(value)
            return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}

        text = json.dumps(body, default=encode, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
        self._port.postMessage(to_js([kind, number, text, blobs]), transfer)

    async def load(self, number: int, name: str) -> bytes | None:
        """Asks the page's loader for an asset, on behalf of a call."""
        data: Buffer | None = await self.ask("load", number, name=name)
        return data.data if data else None

    async def ask(self, kind: str, number: int, **request: object) -> Any:
        """Waits for what the page supplies. Raises DownloadError."""
        ticket = next(self._tickets)
        self._asked[ticket] = asyncio.get_running_loop().create_future()
        self.send(kind, number, {"ticket": ticket, **request})
        try:
            answer = await self._asked[ticket]
        finally:
            del self._asked[ticket]
        if "error" in answer:
            raise DownloadError(answer["error"])
        return answer["data"]

    def _receive(self, event: Any) -> None:
        kind, number, text, blobs = event.data

        def revive(entry: dict[str, Any]) -> object:
            if "$blob" not in entry:
                return entry
            handle = blobs[entry["$blob"]]
            if getattr(handle, "kind", "") == "directory":
                directory = Directory("directory")
                directory.handle = handle
                return directory
            return Buffer(handle.to_bytes()) if isinstance(handle, JsBuffer) else Blob(handle).as_file()

        body = json.loads(text, object_hook=revive if len(blobs) else None)
        if kind == "call":
            task = self._tasks[number] = asyncio.create_task(self._answer(number, **body))
            task.add_done_callback(lambda _: self._tasks.pop(number))
        elif kind == "cancel" and number in self._tasks:
            self._tasks[number].cancel()
        elif kind == "loaded" and number in self._asked and not self._asked[number].done():
            self._asked[number].set_result(body)

    async def _answer(self, number: int, method: str, params: Any) -> None:
        try:
            self.send("result", number, await self._handlers[method](Call(self, number, params)))
        except asyncio.CancelledError:
            raise
        except BaseException as error:  # A panic in Typst is not an Exception.
            failure = {"name": type(error).__name__, "message": str(error), "stack": traceback.format_exc()}
            self.send("error", number, failure)
