"""The types of the page's calls to Python, for tsc, from the annotations of the handlers."""

import dataclasses
import inspect
import json
import sys
from collections.abc import Iterable
from importlib import import_module
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints
from unittest.mock import MagicMock

import msgspec

_BROWSER_MODULES = ("js", "pyodide", "pyodide.ffi", "pyodide_js")
_PLAIN = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null", bytes: "Blob"}


def protocol() -> str:
    for module in _BROWSER_MODULES:
        sys.modules.setdefault(module, MagicMock())
    shapes = _Shapes()
    methods = []
    for name, handler in import_module("worker.handlers").HANDLERS.items():
        types = get_type_hints(inspect.unwrap(handler))
        call, *parameters = inspect.signature(handler).parameters.values()
        (event,) = get_args(types[call.name])
        events = "never" if event is NoneType else shapes.of(event)
        methods.append(
            f"  {name}: [{shapes.record(parameters, types)}, {shapes.of(types['return'])}, {events}];"
        )
    methods = [
        "/** Each method's parameters, result and events. */",
        "export type Methods = {",
        *methods,
        "};",
    ]
    return "\n".join([*shapes.definitions, *methods, ""])


class _Shapes:
    def __init__(self) -> None:
        self.definitions: list[str] = []
        self._named: dict[str, type] = {}

    def of(self, annotation: Any) -> str:
        origin, parts = get_origin(annotation), get_args(annotation)
        if annotation in _PLAIN:
            return _PLAIN[annotation]
        if getattr(annotation, "__name__", "") == "Buffer":
            return "ArrayBuffer"
        if origin is Literal:
            return " | ".join(map(json.dumps, parts))
        if origin in (Union, UnionType):
            return " | ".join(map(self.of, parts))
        if origin is dict:
            return f"Record<string, {self.of(parts[1])}>"
        if origin in (list, frozenset) or ... in parts:
            return f"Array<{self.of(parts[0])}>"
        if origin is tuple:
            return f"[{', '.join(map(self.of, parts))}]"
        if not origin and (dataclasses.is_dataclass(annotation) or issubclass(annotation, msgspec.Struct)):
            return self._define(annotation)
        raise TypeError(f"{annotation} cannot cross between the page and Python")

    def record(self, fields: Iterable[inspect.Parameter], types: dict[str, Any]) -> str:
        """A field with a default may be left out. Bytes within one travel to Python as base64."""
        entries = (
            f"{one.name}{'' if one.default is one.empty else '?'}: "
            + ("string" if one.default == b"" else self.of(types[one.name]))
            for one in fields
        )
        return f"{{ {'; '.join(entries)} }}"

    def _define(self, shape: Any) -> str:
        name: str = shape.__name__
        # JavaScript has these two already.
        if name not in (*self._named, "Blob", "File"):
            self._named[name] = shape
            fields = inspect.signature(shape).parameters.values()
            self.definitions.append(f"export type {name} = {self.record(fields, get_type_hints(shape))};")
        if self._named.get(name, shape) is not shape:
            raise TypeError(f"two of the handlers' types are named {name}")
        return name
