"""Whether an export is of everything, and what its report then says of each file that was opened."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from typing import Literal, get_args

from chatbinder.files import File
from chatbinder.intake.kinds import is_chat_list
from chatbinder.library import Library
from chatbinder.locales import Labels
from chatbinder.model import Attachment, Conversation, Image
from chatbinder.readers.members import Fate

_MOST_NAMES = 20
# Any other name may repeat a title or an upload that the person left out.
_NAMED = ("repeat", "account", "empty", "unknown")


@dataclass(frozen=True, slots=True)
class Members:
    """The input files that had one fate or, as "unchosen", the private parts that were not exported."""

    fate: Fate | Literal["unchosen"]
    count: int
    names: tuple[str, ...] = ()

    @property
    def were_read(self) -> bool:
        return self.fate in ("read", "table", "private")

    def line(self, labels: Labels) -> str:
        names = f" ({', '.join(self.names)})" if self.names else ""
        return f"{labels(f'members_{self.fate}')}: {self.count}{names}"


class NamedFiles:
    """The files that messages name. Another export's copy of one counts as the same."""

    def __init__(self) -> None:
        self._files: set[tuple[str, int]] = set()
        self._paste_sizes: set[int | None] = set()

    def add(self, conversation: Conversation) -> None:
        for message in conversation.messages.values():
            for part in message.parts:
                if isinstance(part, Image | Attachment) and part.file:
                    self._files.add((part.file.path.rpartition("/")[2], part.file.size))
                elif isinstance(part, Attachment) and part.pasted:
                    self._paste_sizes.add(part.size)

    def __contains__(self, file: File) -> bool:
        return (file.name, file.size) in self._files or file.size in self._paste_sizes


def is_everything(library: Library, keys: Container[str]) -> bool:
    """Private parts count only where there is nothing else."""
    chats = [key for key, summary in library.summaries.items() if not summary.kind]
    return all(key in keys for key in chats or library.summaries)


def account_of(library: Library, keys: Container[str], said: Callable[[str], str]) -> Iterator[Members]:
    """`said` redacts a name."""
    by_fate: defaultdict[Fate, list[File]] = defaultdict(list)
    for file, fate in library.scanner.members.values():
        by_fate[fate].append(file)
    if strays := by_fate.pop("unknown", None):
        named = NamedFiles()
        for key, entry in library.entries.items():
            if entry.file_bytes:
                named.add(library.load(key))
        for file in strays:
            by_fate["media" if file in named else "unknown"].append(file)
    for fate in filter(by_fate.__contains__, get_args(Fate)):
        names = sorted({file.name for file in by_fate[fate]})
        shown = [name for name in names if fate in _NAMED or is_chat_list(name)][:_MOST_NAMES]
        more = ["…"] if shown and len(shown) < len(names) else []
        yield Members(fate, len(by_fate[fate]), (*map(said, shown), *more))
    if count := sum(bool(one.kind) and key not in keys for key, one in library.summaries.items()):
        yield Members("unchosen", count)
