"""The person's own titles, stars, tags and choices, and removing a conversation."""

from dataclasses import dataclass

from chatbinder.library.marks import UNMARKED, tidy, tidy_tags
from chatbinder.options import Choice
from worker.calls import Call, handler
from worker.session import session


@dataclass(frozen=True, slots=True)
class Labelling:
    """What can be said of a conversation. An empty title or project stands for the export's own."""

    title: str
    starred: bool
    tags: list[str]
    project: str


@dataclass(frozen=True, slots=True)
class Labelled:
    labelling: Labelling
    own_title: str
    own_project: str


@dataclass(frozen=True, slots=True)
class Chosen:
    key: str
    leaf: str | None
    omitted: list[str]
    paragraphs: list[str]
    place: str


@handler
async def labelled(call: Call[None], key: str) -> Labelled:
    library = session.library
    own, shown, mark = library.entries[key].summary, library.summary(key), library.marks.get(key, UNMARKED)
    labelling = Labelling(mark.title, shown.starred, list(mark.tags), library.projects.get(own.project, ""))
    return Labelled(labelling, own.title, own.project)


@handler
async def label(call: Call[None], key: str, labelling: Labelling) -> None:
    library = session.library
    if entry := library.entries.get(key):
        own = entry.summary
        starred = None if labelling.starred == own.starred else labelling.starred
        with library.transaction():
            library.mark(key, title=tidy(labelling.title), starred=starred, tags=tidy_tags(labelling.tags))
            library.name_project(own.project, tidy(labelling.project))
        session.changed()


@handler
async def chosen(call: Call[None]) -> list[Chosen]:
    return [
        Chosen(key, mark.leaf, sorted(mark.omitted), sorted(mark.paragraphs), mark.place)
        for key, mark in session.library.marks.items()
        if mark.choice != UNMARKED.choice or mark.place
    ]


@handler
async def choose(call: Call[None], choices: dict[str, Choice], places: dict[str, str]) -> None:
    library = session.library
    with library.transaction():
        for key in choices.keys() & library.entries.keys():
            one = choices[key]
            library.mark(key, leaf=one.leaf, omitted=one.omitted, paragraphs=one.paragraphs)
        for key in places.keys() & library.entries.keys():
            library.mark(key, place=places[key])


@handler
async def absent(call: Call[None], keys: list[str]) -> list[str]:
    return [key for key in keys if key not in session.library.entries]


@handler
async def unexported(call: Call[None]) -> list[str]:
    return session.library.unexported()


@handler
async def erase(call: Call[None], keys: list[str]) -> int:
    """Says how many conversations are left. `purge` then clears their words from the index."""
    library = session.library
    with library.transaction():
        for key in filter(library.entries.__contains__, keys):
            library.erase(key)
    session.changed()
    return len(library)


@handler
async def purge(call: Call[None]) -> None:
    for _ in session.library.searcher.index():
        await call.checkpoint()
