"""The pictures, uploads and artifacts of conversations, each under its own name.

They come from transcripts, so what was left out or redacted is not among them.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Literal, NamedTuple

from chatbinder.bundle.accounting import NamedFiles, is_everything
from chatbinder.bundle.names import safe_stem
from chatbinder.files import File
from chatbinder.intake.kinds import is_named_as_binary
from chatbinder.library import Library
from chatbinder.model import Artifact, Attachment, Conversation, FileRef, Gap, Image, Message, Notice
from chatbinder.options import Choice, Options
from chatbinder.patterns import regex
from chatbinder.readers.registry import name_of
from chatbinder.readers.shared.files import type_from_name
from chatbinder.transcript import Redactor, transcribe
from chatbinder.transcript.turns import Transcript, Turn

Kind = Literal["picture", "upload", "artifact"]
# A conversation's key, or a file that no message names.
Source = str | File

_EXTENSION = regex(r"(.*?)(\.[A-Za-z0-9]{1,10})?", re.DOTALL)
_NAME_BYTES = 120
_OF_FILES = (
    *("missing_file", "unscanned_file", "guessed_encoding"),
    *("withheld_lines", "patch_failed", "reconstructed", "cut_off"),
)


class Gathered(NamedTuple):
    kind: Kind
    name: str
    file: FileRef


@dataclass(slots=True)
class Haul:
    files: list[Gathered] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    # Gives the conversation's title and date. None if it has no file, and lacks none.
    heading: Transcript | None = None

    @property
    def title(self) -> str:
        return self.heading.title if self.heading else ""


class Gatherer:
    def __init__(
        self, library: Library, choices: Mapping[str, Choice], options: Options, redactor: Redactor
    ) -> None:
        self._library, self._choices, self._redactor = library, choices, redactor
        self._options = replace(options, record=False, title="")
        self._named = NamedFiles()

    def sources(self, keys: Sequence[str]) -> Iterator[Source]:
        """Gather each before taking the next. Files that no message names go only with all that there is."""
        yield from keys
        options, library = self._options, self._library
        picked = (self._choices.get(key, Choice()) for key in keys)
        is_whole = all(replace(choice, leaf=None) == Choice() for choice in picked) and not library.is_pruned
        if is_whole and options.files and not options.answers_only and is_everything(library, set(keys)):
            media = (file for file, fate in library.scanner.members.values() if fate == "media")
            yield from {(file.name, file.size): file for file in media if file not in self._named}.values()

    def gather(self, source: Source, leaves: bool = True) -> Haul:
        """`leaves` is False where the files are only listed."""
        try:
            return self._loose(source, leaves) if isinstance(source, File) else self._in_chat(source, leaves)
        except Exception as error:  # One bad conversation never stops the rest.
            return Haul(notices=[Notice("failed", type(error).__name__)])

    def _loose(self, file: File, leaves: bool) -> Haul:
        """Its name gives its kind, since opening each of thousands would take long."""
        name = name_of(file, self._library.files)
        message = Message("", "assistant", [Attachment(name, file=file.ref)])
        haul = self._haul(Conversation("", "", "", {"": message}, ""), None, leaves)
        if type_from_name(name).startswith("image/") or name.endswith(".dat"):
            haul.files = [each._replace(kind="picture") for each in haul.files]
        return haul

    def _in_chat(self, key: str, leaves: bool) -> Haul:
        conversation, choice = self._library.titled(key), self._choices.get(key)
        self._named.add(conversation)
        haul = self._haul(conversation, choice, leaves)
        haul.notices += [notice for notice in conversation.notices if notice.code == "failed"]
        if haul.files or haul.notices:
            haul.heading = self._transcript(conversation, choice, replace(self._options, files=False), False)
        return haul

    def _haul(self, conversation: Conversation, choice: Choice | None, leaves: bool) -> Haul:
        parts = (part for message in conversation.messages.values() for part in message.parts)
        if not any(isinstance(part, Image | Attachment | Artifact | Gap) for part in parts):
            return Haul()
        # Content alone has each artifact once, as it last stood.
        transcript = self._transcript(conversation, choice, replace(self._options, content_only=True), leaves)
        files = [each for turn in transcript.turns for each in _files_in(turn)]
        return Haul(files, [notice for notice in transcript.notices if notice.code in _OF_FILES])

    def _transcript(
        self, conversation: Conversation, choice: Choice | None, options: Options, leaves: bool
    ) -> Transcript:
        resolve = self._library.files.resolve
        return transcribe(conversation, options, choice, self._redactor, resolve, leaves=leaves)


def saved_name(gathered: Gathered, file: File) -> tuple[str, str]:
    """A legal stem and an extension. Exports misname pictures, so theirs comes from the bytes."""
    import filetype

    match = _EXTENSION.fullmatch(gathered.name)
    stem, extension = match.groups("") if match else (gathered.name, "")
    found = None if gathered.kind == "artifact" else filetype.guess(file.read(8192) or b"\0")
    if found and (extension in ("", ".dat") or found.mime.startswith("image/")):
        is_same = extension.lower().replace("jpeg", "jpg") == f".{found.extension}"
        extension = extension if is_same else f".{found.extension}"
    return safe_stem(stem, _NAME_BYTES) or gathered.kind, extension


def _files_in(turn: Turn) -> Iterator[Gathered]:
    uploaded = set()
    for part in turn.parts:
        if isinstance(part, Image) and part.file:
            yield Gathered("picture", part.name or part.alt, part.file)
        elif isinstance(part, Attachment) and part.file:
            uploaded.add(part.name)
            yield Gathered("upload", part.name, part.file)
        elif isinstance(part, Artifact) and part.title not in uploaded:
            name = _with_extension(part)
            yield Gathered("artifact", name, FileRef.of(name, _with_sources(part, turn).encode()))


def _with_extension(artifact: Artifact) -> str:
    title = artifact.title.strip() or "artifact"
    if artifact.language == "":
        # The text that a platform extracted from an upload is not that kind of file.
        return title if "." in title and not is_named_as_binary(title) else f"{title}.txt"
    language = (artifact.language or "markdown").lower()
    own = f".{language}" if language.isascii() and language.isalnum() else ".txt"
    extensions = _extensions().get(language) or (own,)
    return title if title.lower().endswith((*extensions, own)) else title + extensions[0]


@cache
def _extensions() -> dict[str, tuple[str, ...]]:
    """By language, the usual one first."""
    from pygments.lexers import get_all_lexers

    known = {
        alias: tuple(pattern[1:] for pattern in patterns if re.fullmatch(r"\*\.\w+", pattern))
        for _, aliases, patterns, _ in get_all_lexers(plugins=False)
        for alias in aliases
    }
    return known | {"mermaid": (".mmd",), "jsx": (".jsx", ".tsx", ".js"), "r": (".R", ".r")}


def _with_sources(artifact: Artifact, turn: Turn) -> str:
    cited = [
        f"- [{number}] {' '.join(source.title.split())} {source.url}".rstrip()
        for number, source in enumerate(turn.sources if artifact.language is None else (), 1)
        if f"[{number}]" in artifact.text
    ]
    return "\n".join([artifact.text.rstrip(), "", "---", "", *cited, ""]) if cited else artifact.text
