"""Replaying the edits of a canvas or artifact along each branch of a conversation."""

from dataclasses import dataclass, field
from typing import Generic, TypeVar

from chatbinder.markup.prose import fenced
from chatbinder.model import Gap, Message, Notice, Part, Text

T = TypeVar("T")

# File endings and the last words of media types, where they differ from the language's name.
_LANGUAGES = {
    "js": "javascript",
    "plain": "",
    "py": "python",
    "react": "jsx",
    "sh": "bash",
    "svg+xml": "svg",
    "ts": "typescript",
    "txt": "",
    "yml": "yaml",
}


@dataclass(slots=True)
class BranchState(Generic[T]):
    """Values by key, as they stand on the branch being read. Enter nodes in the order of `top_down`."""

    _values: dict[str, T | None] = field(default_factory=dict)
    # What each change overwrote, so that leaving a branch costs no more than reading it did.
    _undo: list[tuple[str, T | None]] = field(default_factory=list)
    _path: list[tuple[str, int]] = field(default_factory=list)

    def enter(self, node: Message) -> None:
        while self._path and self._path[-1][0] != node.parent:
            _, changes = self._path.pop()
            while len(self._undo) > changes:
                key, self._values[key] = self._undo.pop()
        self._path.append((node.id, len(self._undo)))

    def get(self, key: str) -> T | None:
        return self._values.get(key)

    def set(self, key: str, value: T) -> None:
        self._undo.append((key, self._values.get(key)))
        self._values[key] = value


def failed_patch(title: str, new: str, old: str = "") -> list[Part]:
    """A warning, and the patch itself: the words it would have added exist nowhere else."""
    lines = [f"-{line}" for line in old.splitlines()] + [f"+{line}" for line in new.splitlines()]
    patch = fenced("\n".join(lines), "diff") if old else fenced(new)
    shown = [Text(patch)] if lines else []
    return [Gap(Notice("patch_failed", title)), *shown]


def language_of(kind: str) -> str | None:
    """An artifact's `language`, from a media type, a file name or a kind such as "code/python"."""
    name = kind.lower().rpartition("/")[2].rpartition(".")[2].removeprefix("x-")
    return None if name in ("markdown", "md", "document") else _LANGUAGES.get(name, name)
