"""A folder as one export sees it: each subfolder is listed once, when it is first needed."""

from collections.abc import Callable
from typing import ParamSpec

from chatbinder.bundle.names import name_key
from chatbinder.bundle.sinks import Folder, Found, Steps, T
from chatbinder.bundle.store import OutputError
from chatbinder.files import File

P = ParamSpec("P")


def attempt(operation: Callable[P, Steps[T]], *arguments: P.args, **named: P.kwargs) -> Steps[T]:
    try:
        return (yield from operation(*arguments, **named))
    except OSError as error:
        raise OutputError(str(error)) from error


class Listing:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._listed: dict[str, list[Found]] = {}
        # By `name_key`.
        self.found: dict[str, Found] = {}
        # Files that are reached from the top without a symbolic link, by their exact paths.
        self.inside: dict[str, Found] = {}
        self._real = {""}

    def entries(self, below: str) -> Steps[list[Found]]:
        if below not in self._listed:
            if below:
                yield from self.entries(below.rpartition("/")[0])
            self._listed[below] = sorted((yield from attempt(self._folder.entries, below)))
            for found in self._listed[below]:
                self.found[name_key(found.path)] = found
                if below in self._real and found.kind == "folder":
                    self._real.add(found.path)
                elif below in self._real and found.kind == "file":
                    self.inside[found.path] = found
        return self._listed[below]

    def at(self, path: str) -> Steps[Found | None]:
        """What is in the way of a name that we made."""
        if (below := path.rpartition("/")[0]) not in self._listed:
            yield from self.entries(below)
        return self.found.get(name_key(path))

    def locate(self, path: str) -> Steps[Found | None]:
        """The file that a manifest or an index names.

        Those are anyone's to edit, so the path is only ever compared with what listings hold.
        """
        if path in self.inside:
            return self.inside[path]
        below, found = "", None
        for part in path.split("/"):
            if below not in self._real or part.startswith("."):
                return None
            yield from self.entries(below)
            if not (found := self.found.get(name_key(f"{below}/{part}" if below else part))):
                return None
            below = found.path
        return self.inside.get(below)

    def read(self, path: str) -> Steps[bytes]:
        return attempt(self._folder.read, path)

    def write(self, path: str, file: File) -> Steps[None]:
        yield from attempt(self._folder.write, path, file)
        self.found[name_key(path)] = Found(path, "file", file.size, True)

    def remove(self, path: str) -> Steps[None]:
        yield from attempt(self._folder.remove, path)
        self.found.pop(name_key(path), None)
        self.inside.pop(path, None)
