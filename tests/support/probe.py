"""Handlers that run inside the worker, in place of the page's, to exercise the transport."""

import asyncio
import hashlib
import importlib
import pkgutil
import time
import zipfile
from dataclasses import dataclass

import js
from pyodide.ffi import create_once_callable

from chatbinder.writers.writer import Need
from worker import blobs
from worker.assets import FONT_FOLDER
from worker.calls import give_way

unwound = []


@dataclass
class Reply:
    params: object
    raw: bytes


async def echo(call):
    call.emit({"step": 1})
    return Reply(call.params, b"\x00\xff")


async def fail(call):
    raise ValueError("no such luck")


async def spin(call):
    call.emit("spinning")
    try:
        while True:
            time.monotonic()
            await call.checkpoint()
    finally:
        unwound.append("spin")


async def turns_waited(call):
    """For how many of a long job's turns a message lies unread, after other calls have come and gone."""
    for _ in range(50):
        asyncio.get_running_loop().call_soon(int)
        await give_way()
    channel, arrived, turns = js.MessageChannel.new(), [], 0
    channel.port1.onmessage = create_once_callable(arrived.append)
    channel.port2.postMessage(None)
    while not arrived:
        await give_way()
        turns += 1
    return turns


async def history(call):
    return unwound


async def unzip(call):
    file = call.params["file"]
    with zipfile.ZipFile(file.open()) as archive:
        members = {name: hashlib.sha256(archive.read(name)).hexdigest() for name in archive.namelist()}
    return {"path": file.path, "whole": len(file.read()) == file.size, "members": members}


async def spool(call):
    """Whether what is spooled, in several parts, reads back as written."""
    pieces = [bytes(range(number, 251)) * 12_000 for number in range(8)]
    steps = blobs.spool("inner.zip", pieces)
    try:
        while True:
            next(steps)
    except StopIteration as done:
        return done.value.read() == b"".join(pieces)


async def stream(call):
    output = blobs.BlobStream()
    with zipfile.ZipFile(output, "w") as archive:
        for number in range(call.params["megabytes"]):
            archive.writestr(f"{number}.bin", bytes([number % 256]) * (1 << 20))
    return output.finish("application/zip")


async def flood(call):
    output = blobs.BlobStream()
    for _ in range(call.params["megabytes"] // 16):
        output.write(bytes(16 << 20))
    return output.finish()


async def fetch(call):
    await call.fetch(Need(tuple(call.params)))
    return {path.name: path.stat().st_size for path in FONT_FOLDER.glob("*")}


async def import_everything(call):
    names = []
    for package in call.params:
        for module in pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}."):
            if not module.name.endswith("__main__"):
                names.append(importlib.import_module(module.name).__name__)
    return names


async def crash(call):
    import pyodide_js

    pyodide_js._api.fatal_error("on purpose")


HANDLERS = {
    handler.__name__: handler
    for handler in (
        echo,
        fail,
        spin,
        turns_waited,
        history,
        unzip,
        spool,
        stream,
        flood,
        fetch,
        import_everything,
        crash,
    )
}
