"""Puts a fresh interpreter to work, however it was started."""

import sys
import traceback
import zipimport
from importlib import import_module
from pathlib import Path
from typing import Any

import js
import pyodide_js

from chatbinder.memory import collect_rarely


def start(port: Any, handlers: str) -> None:
    """Answers calls on a MessagePort with the `HANDLERS` of the named module."""
    # A dead interpreter runs no Python and fires no event, so the hook must be a JavaScript function.
    pyodide_js._api.on_fatal = port.postMessage.bind(port, "died", js.Array.new())
    sys.path.append(str(Path("libraries.zip").resolve()))
    try:
        # A damaged download fails the start, which can be tried again, and not some later export.
        zipimport.zipimporter(sys.path[-1])
        from worker.calls import Dispatcher

        Dispatcher(port, import_module(handlers).HANDLERS).listen()
    except Exception:
        traceback.print_exc()
        port.postMessage("died")
    collect_rarely()
