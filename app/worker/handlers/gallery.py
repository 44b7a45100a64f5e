"""The gallery of pictures, uploads and artifacts. A file's bytes are read when its tile comes into view."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from chatbinder.model import Progress
from chatbinder.options import Choice, Options
from chatbinder.transcript import Redactor
from worker.calls import Call, handler
from worker.numbering import numbering
from worker.reports import Advancing, Reporter
from worker.session import session

if TYPE_CHECKING:
    from chatbinder.bundle.gathering import Gathered, Gatherer, Source

_OPENING_BYTES = 600


@dataclass(frozen=True, slots=True)
class Tile:
    kind: Literal["picture", "upload", "artifact"]
    name: str
    size: int
    # Of its conversation. The key is empty where no message names it.
    key: str
    title: str


@dataclass(frozen=True, slots=True)
class Glimpse:
    """Never SVG or HTML but as text, so the browser has nothing to run or fetch."""

    picture: bytes | None = None
    text: str = ""


@dataclass(frozen=True, slots=True)
class OneFile:
    name: str
    file: bytes


class _Place(NamedTuple):
    gatherer: "Gatherer"
    source: "Source"
    position: int
    gathered: "Gathered"


def _places() -> list[_Place]:
    """Those of the tiles last listed. They are forgotten when the library changes."""
    return session.keep("gallery", None, list)


@handler
async def gallery(
    call: Call[Advancing], keys: list[str], choices: dict[str, Choice], options: Options
) -> list[Tile]:
    from chatbinder.bundle.gathering import Gatherer

    redactor = Redactor(options.redact_words, options.spare, numbering.numbers((), options.spare))
    gatherer, report = Gatherer(session.library, choices, options, redactor), Reporter(call)
    tiles, places, seen = [], [], set()
    for done, source in enumerate(gatherer.sources(keys)):
        haul, key = gatherer.gather(source, leaves=False), source if isinstance(source, str) else ""
        for position, one in enumerate(haul.files):
            if (key, one) not in seen:
                seen.add((key, one))
                tiles.append(Tile(one.kind, one.name, one.file.size, key, haul.title))
                places.append(_Place(gatherer, source, position, one))
        report(Progress(min(done, len(keys)), len(keys)))
        await call.checkpoint()
    numbering.numbers(redactor.values, ())
    _places()[:] = places
    return tiles


@handler
async def glimpse(call: Call[None], index: int) -> Glimpse:
    from chatbinder.writers.shared.pictures import load_picture

    gathered = _places()[index].gathered
    if gathered.kind == "artifact":
        return Glimpse(text=(gathered.file.data or b"")[:_OPENING_BYTES].decode(errors="ignore"))
    picture = load_picture(session.library.files.resolve(gathered.file), "")
    return Glimpse(picture.data if picture else None)


@handler
async def one_file(call: Call[None], index: int) -> OneFile:
    from chatbinder.bundle.gathering import saved_name

    gatherer, source, position, _ = _places()[index]
    gathered = gatherer.gather(source).files[position]
    file = session.library.files.resolve(gathered.file)
    return OneFile("".join(saved_name(gathered, file)), file.read())
