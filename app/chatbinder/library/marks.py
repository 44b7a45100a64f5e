"""What the person has added to a conversation. It lies beside the model, so a newer export leaves it be."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from msgspec import Struct, msgpack, structs

from chatbinder.library.folding import fold
from chatbinder.library.summary import Summary
from chatbinder.options import Choice


class Checksum(NamedTuple):
    """Of a file as the person gave it."""

    path: str
    size: int
    sha256: str

    def holds(self, member: str) -> bool:
        return f"{member}/".startswith(f"{self.path}/")


class Mark(Struct, omit_defaults=True, frozen=True, gc=False):
    """Stored by name. The default of each field means that nothing was said."""

    title: str = ""
    starred: bool | None = None
    tags: tuple[str, ...] = ()
    # As in `Choice`.
    leaf: str | None = None
    omitted: frozenset[str] = frozenset()
    paragraphs: frozenset[str] = frozenset()
    # The id of the turn at which reading stopped.
    place: str = ""
    # The conversation's `extent` when the page last exported it.
    exported: int | None = None
    read_from: tuple[Checksum, ...] = ()

    @property
    def choice(self) -> Choice:
        return Choice(leaf=self.leaf, omitted=self.omitted, paragraphs=self.paragraphs)

    def over(self, summary: Summary, project: str) -> Summary:
        if not (self.title or self.tags) and self.starred is None and project == summary.project:
            return summary
        starred = summary.starred if self.starred is None else self.starred
        title = self.title or summary.title
        return replace(summary, title=title, starred=starred, tags=self.tags, project=project)

    def moved(self, ids: Mapping[str, str]) -> "Mark":
        """For the same messages under these new ids."""
        names = (name.rpartition("/") for name in self.paragraphs)
        return structs.replace(
            self,
            omitted=frozenset(ids.get(id_, id_) for id_ in self.omitted),
            paragraphs=frozenset(f"{ids.get(turn, turn)}/{rest}" for turn, _, rest in names),
            place=ids.get(self.place, self.place),
        )

    def joined(self, other: "Mark") -> "Mark":
        """Where both say something, this one wins. What either left out stays out."""
        return Mark(
            self.title or other.title,
            other.starred if self.starred is None else self.starred,
            tidy_tags([*self.tags, *other.tags]),
            self.leaf or other.leaf,
            self.omitted | other.omitted,
            self.paragraphs | other.paragraphs,
            self.place or other.place,
            other.exported if self.exported is None else self.exported,
            tuple(dict.fromkeys([*self.read_from, *other.read_from])),
        )


UNMARKED = Mark()
decode_mark = msgpack.Decoder(Mark).decode


def extent(summary: Summary) -> int:
    """Changes when a conversation grows, and unlike a digest not when a release stores it differently."""
    return summary.length + summary.turns


def tidy(text: str) -> str:
    return " ".join(text.encode(errors="replace").decode().split())


def tidy_tags(tags: Iterable[str]) -> tuple[str, ...]:
    """Each once, in its first spelling."""
    found: dict[bytes, str] = {}
    for tag in filter(None, (tidy(tag).lstrip("# ") for tag in tags)):
        found.setdefault(fold(tag), tag)
    return tuple(found.values())
