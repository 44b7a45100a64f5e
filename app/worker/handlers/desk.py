"""The open library, which all handlers share."""

from dataclasses import dataclass, field

from chatbinder.library import Library
from worker.blobs import BlobShelf


@dataclass(slots=True)
class Desk:
    library: Library = field(default_factory=lambda: Library(BlobShelf()))
    # Goes up whenever the library changes, so that what was worked out from it is not used again.
    revision: int = 0

    def clear(self) -> None:
        self.library.close()
        self.library = Library(BlobShelf())
        self.revision += 1


desk = Desk()
