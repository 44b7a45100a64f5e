"""What a format's writer provides, and what it is given."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from chatbinder.files import File, FileIndex, Resolve
from chatbinder.locales import Clock, Labels
from chatbinder.model import Notice
from chatbinder.options import Options
from chatbinder.transcript.turns import Transcript

if TYPE_CHECKING:
    from chatbinder.markup.tree import Block


@dataclass(frozen=True, slots=True)
class Need:
    """Asks for "typst", for font files by file name, or for another asset by its name, before going on.

    The page fetches them, putting fonts in the first font folder, and then resumes the writer; the CLI
    resumes at once. A writer copes with their still being absent.
    """

    names: tuple[str, ...]


class UnavailableError(Exception):
    """This edition lacks what the format needs, so no conversation can be written in it."""


@dataclass(slots=True)
class Context:
    options: Options
    labels: Labels
    clock: Clock
    # When the export was made.
    now: float
    font_folders: tuple[Path, ...] = ()
    system_fonts: bool = True
    # Saves a file beside the document under a name like the one given, and returns its relative path.
    # None where there is no "beside", as on the clipboard.
    attach: Callable[[File, str], str] | None = None
    # Opens the pictures and files that a transcript refers to.
    resolve: Resolve = FileIndex().resolve
    # Writers add what they could not show. The job takes these after each step.
    notices: list[Notice] = field(default_factory=list)
    # What stands for each diagram of the conversation in hand, by its source.
    drawings: "dict[str, list[Block]]" = field(default_factory=dict)


class Writer(Protocol):
    """Writes one document: of one conversation, or of many under a table of contents if `options.combine`.

    Both steps yield finished files as bytes; more than one are volumes. If `add` raises, the document is
    as it was before the call, and the job goes on with the next conversation.
    """

    def __init__(self, context: Context) -> None: ...

    def add(self, transcript: Transcript) -> Iterator[Need | bytes]: ...

    def finish(self) -> Iterator[Need | bytes]: ...
