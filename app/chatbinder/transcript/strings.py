"""Every string of a transcript that can reach a reader, whichever field holds it."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct, structs

from chatbinder.model import FileRef
from chatbinder.transcript.turns import Transcript, Turn

T = TypeVar("T")


class Place(NamedTuple):
    # The text is shown elsewhere too, and is counted there.
    repeats: bool = False
    # In a raw message, the name of the field.
    name: str = ""


Rewrite = Callable[[str, Place], str]

# Fields that steer the program and are never printed, and what the coordinator has redacted already.
_STEERING = frozenset({"role", "code", "forks", "ids", "marks", "source_files"})
# The raw array's own vocabulary, without which it could not be read again.
_RAW_STEERING = frozenset({"role", "createdAt", "size", "type", "isError"})
_RAW_NAMES = _RAW_STEERING | {"id", "content", "sources", "url", "title", "attachments", "name", "mediaType"}
_RAW_NAMES |= {"toolUses", "input", "result"}


def rewritten(value: T, rewrite: Rewrite, place: Place = Place()) -> T:  # noqa: B008
    """A copy of a transcript, or of any piece of one, with `rewrite` applied to each string."""
    copy: Any = value
    if isinstance(value, str):
        copy = value and rewrite(value, place)
    elif isinstance(value, list):
        copy = [rewritten(item, rewrite, place) for item in value]
    elif isinstance(value, dict):
        copy = _raw(value, rewrite, "", is_data=False)
    elif isinstance(value, Struct) and not isinstance(value, FileRef):
        copy = structs.replace(value, **_fields(value, value.__struct_fields__, rewrite, place))
    elif is_dataclass(value) and not isinstance(value, type):
        copy = replace(value, **_fields(value, tuple(field.name for field in fields(value)), rewrite, place))
    result: T = copy
    return result


def _fields(holder: object, names: tuple[str, ...], rewrite: Rewrite, place: Place) -> dict[str, Any]:
    kept = _STEERING | {"id"} if isinstance(holder, Turn) else _STEERING
    repeated = ("notices",) if isinstance(holder, Transcript) else ()
    return {
        name: rewritten(held, rewrite, Place(repeats=True) if name in repeated else place)
        for name in names
        if (held := getattr(holder, name)) and name not in kept
    }


def _raw(value: Any, rewrite: Rewrite, name: str, is_data: bool) -> Any:
    """`is_data` holds within a tool's input or a field of someone's own, where a key can be a value too."""
    if isinstance(value, list):
        return [_raw(item, rewrite, name, is_data) for item in value]
    if isinstance(value, dict):
        copy = {}
        for key, item in value.items():
            if is_data or key not in _RAW_NAMES:
                copy[rewrite(key, Place(repeats=True))] = _raw(item, rewrite, key, is_data=True)
            else:
                copy[key] = (
                    item if key in _RAW_STEERING else _raw(item, rewrite, "", key in ("input", "result"))
                )
        return copy
    if isinstance(value, str) or type(value) is int:
        text = rewrite(str(value), Place(repeats=True, name=name))
        return value if text == str(value) else text
    return value
