"""Putting documents, and the pictures and files beside them, under names that never collide."""

import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count

from chatbinder.bundle.manifest import Listed, Record, Row, Saved
from chatbinder.bundle.names import name_key
from chatbinder.bundle.report import Outcome
from chatbinder.bundle.sinks import Sink, Steps, T
from chatbinder.bundle.subjects import Subject
from chatbinder.files import File
from chatbinder.model import Notice
from chatbinder.writers.writer import Context


class OutputError(Exception):
    """The folder or the browser cannot take more, which ends the job. Its cause is the sink's error."""


@dataclass(slots=True)
class Draft:
    """A rendered document, in one volume or several."""

    subject: Subject
    stem: str
    extension: str
    volumes: list[bytes]
    # Of the conversations that begin in it. The store tells them where it went.
    outcomes: list[Outcome] = field(default_factory=list)
    # The side files that it links to, with their checksums if it is a record.
    assets: dict[str, str] = field(default_factory=dict)


def at_once(result: T) -> Steps[T]:
    yield from ()
    return result


class Store:
    """What every store does. These defaults are those of a place that starts empty."""

    is_folder = False
    # Whether an earlier export left anything here.
    has_earlier = False
    overwrite = False

    def __init__(self, context: Context) -> None:
        self._options, self._labels, self._clock = context.options, context.labels, context.clock
        self._taken: set[str] = set()
        self._assets: dict[str, str] = {}
        # Of files that had to take another name, until the next document tells of them.
        self._renamed: list[Notice] = []

    def open(self) -> Steps[None]:
        return at_once(None)

    def save(self, if_due: bool = False) -> Steps[None]:
        """Records what has been put."""
        return at_once(None)

    def close(self) -> None:
        """Called however the export ends."""

    def kept(self, subject: Subject) -> Steps[Outcome | None]:
        """The outcome of a document that need not be rendered."""
        return at_once(None)

    def notices(self) -> Steps[list[Notice]]:
        return at_once([])

    def holds(self, name: str) -> bool:
        return False

    def allowed(self, path: str) -> str:
        return path

    def records(self, prefix: str) -> list[Record]:
        """Those whose `what` begins so."""
        return []

    def note(self, record: Record) -> None:
        """Keeps a record that has no files."""

    def retire(self, records: list[Record]) -> Steps[None]:
        """Removes these documents, unless they were edited."""
        return at_once(None)

    def is_unique(self, path: str) -> bool:
        """Whether its name alone is known to find it, in whichever subfolder."""
        return False

    def rows(self, outcomes: list[Outcome]) -> list[Listed]:
        """What the index lists."""
        return [(Row.of(outcome), outcome.files) for outcome in outcomes if outcome.files]

    def sums(self) -> dict[str, str]:
        """By path, the checksums of a record's files as they were written."""
        raise NotImplementedError

    def put(self, draft: Draft) -> Steps[None]:
        raise NotImplementedError

    def put_once(self, name: str, file: File) -> Steps[str]:
        """Saves a picture or a file, unless it has been saved already, and returns its name."""
        if name not in self._assets:
            self._assets[name] = yield from self._put_asset(*posixpath.splitext(name), file)
        return self._assets[name]

    def _put_asset(self, stem: str, extension: str, file: File) -> Steps[str]:
        raise NotImplementedError

    def _volume_stems(self, stem: str, volumes: int) -> list[str]:
        if volumes == 1:
            return [stem]
        return [f"{stem} {self._labels('volume', number=number + 1)}" for number in range(volumes)]

    def _names(self, stem: str, extension: str) -> Iterator[str]:
        """The names that a file may take, less those that this export has used."""
        for number in count(1):
            name = f"{stem} ({number}){extension}" if number > 1 else stem + extension
            if name_key(name) not in self._taken:
                yield name

    def _sums_of(self, draft: Draft, files: Iterable[Saved]) -> dict[str, str]:
        if not self._options.is_record or draft.subject.kind == "summary":
            return {}
        return {saved.path: saved.sha256 for saved in files if saved.sha256} | draft.assets

    def _tell(self, draft: Draft, names: list[str]) -> None:
        for outcome in draft.outcomes:
            outcome.files += names
        if draft.outcomes:
            draft.outcomes[-1].notices += self._renamed
        self._renamed = []


class SinkStore(Store):
    def __init__(self, sink: Sink, context: Context) -> None:
        super().__init__(context)
        self._sink = sink
        self._sums: dict[str, str] = {}

    def sums(self) -> dict[str, str]:
        return self._sums

    def put(self, draft: Draft) -> Steps[None]:
        stem, volumes = draft.stem, draft.volumes
        if draft.subject.kind == "note":
            from chatbinder.writers.notes.note import decode_note

            volumes = [decode_note(volumes[0]).text().encode()]
        if draft.subject.key and name_key(stem + draft.extension) in self._taken:
            stem += f" {draft.subject.tag}"
        files = zip(self._volume_stems(stem, len(volumes)), volumes, strict=True)
        names = [self._put(stem, draft.extension, File.of(stem, data)) for stem, data in files]
        self._tell(draft, names)
        self._sums |= self._sums_of(draft, map(Saved.of, names, volumes))
        return at_once(None)

    def _put_asset(self, stem: str, extension: str, file: File) -> Steps[str]:
        return at_once(self._put(stem, extension, file))

    def _put(self, stem: str, extension: str, file: File) -> str:
        try:
            name = next(filter(self._sink.is_free, self._names(stem, extension)))
            self._sink.put(name, file)
        except OSError as error:
            raise OutputError(str(error)) from error
        self._taken.add(name_key(name))
        return name
