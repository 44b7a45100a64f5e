"""From what a task rendered to files in the store: a document for each conversation, or combined volumes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from chatbinder.bundle.names import safe_stem
from chatbinder.bundle.rendering import Order, Rendered
from chatbinder.bundle.report import Outcome
from chatbinder.bundle.sinks import Steps
from chatbinder.bundle.store import Draft, Store, at_once
from chatbinder.bundle.subjects import Subject, Subjects
from chatbinder.library import Library
from chatbinder.library.provenance import digest_of
from chatbinder.model import Progress
from chatbinder.options import Options
from chatbinder.writers.registry import FORMATS
from chatbinder.writers.writer import Context

# Below this, a context file's headings leave no room for its text.
_FEWEST_WORDS = 50


class WordLimitError(ValueError):
    pass


def check_word_limit(options: Options) -> None:
    if options.context and options.max_words < _FEWEST_WORDS:
        raise WordLimitError(f"--max-words takes a number from {_FEWEST_WORDS} up")


@dataclass
class Filing:
    """A document for each conversation."""

    library: Library
    keys: list[str]
    order: Order
    context: Context
    store: Store
    subjects: Subjects
    # Redacts what is not from a transcript.
    said: Callable[[str], str]
    # Of a record's side files.
    _digests: dict[str, str] = field(default_factory=dict)

    def save_side_files(self, rendered: Rendered, progress: Progress) -> Steps[bool]:
        """Whether one had to take another name, so that the documents' links must be written again."""
        moved = {}
        for name, ref in rendered.side_files.items():
            file = self.library.files.resolve(ref)
            saved = yield from self.store.put_once(self.store.allowed(name), file)
            if self.order.options.is_record and saved not in self._digests:
                self._digests[saved] = yield from digest_of(file, progress)
            if saved != rendered.renamed.get(name, name):
                moved[name] = saved
        self.order.renamed = self.order.renamed | moved
        return bool(moved)

    def save(self, keys: list[str], rendered: Rendered) -> Steps[None]:
        volumes: dict[int, list[bytes]] = {}
        for document in rendered.documents:
            volumes.setdefault(document.items[0], []).append(document.data)
        for at, files in volumes.items():
            subject, stem = self.subjects.one(keys[at]), rendered.stems[at]
            yield from self._put(subject, stem, files, [rendered.outcomes[at]], rendered.linked[at])

    def finish(self) -> Steps[None]:
        return at_once(None)

    def _put(
        self, subject: Subject, stem: str, files: list[bytes], outcomes: list[Outcome], linked: Iterable[str]
    ) -> Steps[None]:
        names = {self.order.renamed.get(name, name) for name in linked}
        assets = {name: self._digests.get(name, "") for name in sorted(names)}
        extension = f".{FORMATS[self.order.format].extension}"
        return self.store.put(Draft(subject, self.store.allowed(stem), extension, files, outcomes, assets))


class Volumes(Filing):
    """One combined document, in as many volumes as memory demands."""

    _volumes = 0

    def save(self, keys: list[str], rendered: Rendered) -> Steps[None]:
        context, options = self.context, self.order.options
        label = context.labels("artifact" if options.content_only else "combined_title")
        name = safe_stem(self.said(options.title)) or f"{context.clock.local(context.now):%Y-%m-%d} {label}"
        for document in rendered.documents:
            self._volumes += 1
            stem = name
            if keys[-1] != self.keys[-1] or len(rendered.documents) > 1 or self._volumes > 1:
                stem += f" {context.labels('volume', number=self._volumes)}"
            outcomes = [rendered.outcomes[at] for at in document.items]
            linked = [name for at in document.items for name in rendered.linked[at]]
            yield from self._put(self.subjects.combined(stem, keys), stem, [document.data], outcomes, linked)
