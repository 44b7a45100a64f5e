"""What the person can choose about an export. The flags and the page's controls are made from this."""

from dataclasses import dataclass, field, fields
from functools import partial
from inspect import Signature, signature
from typing import Any, Literal, TypeVar, get_args, get_origin

DEFAULT_NAME_PATTERN = "{date} {title} {id}"

T = TypeVar("T")
Group = Literal["purpose", "content", "look", "documents", "redaction"]
Kind = Literal["switch", "auto", "choice", "text", "number", "list", "file"]

_KINDS: dict[object, Kind] = {
    bool: "switch",
    bool | None: "auto",
    str: "text",
    int: "number",
    tuple[str, ...]: "list",
    bytes: "file",
}

_PAGED = ("docx", "pdf", "odt")
_RENDERED = (*_PAGED, "html", "epub", "txt", "png")
_DOCUMENTS = (*_RENDERED, "md")
_NAMED = (*_DOCUMENTS, "csv")

# What each preset sets, and the format that suits it where the person names none.
PRESETS: dict[str, dict[str, Any]] = {
    "transcript": {},
    "clean": {
        "content_only": True,
        "answers_only": True,
        "times": False,
        "reasoning": False,
        "name_pattern": "{title}",
    },
    "record": {"record": True},
    "notes": {"notes": True, "name_pattern": "{title}"},
    "context": {"context": True, "times": False, "files": False},
}
PRESET_FORMATS = {"clean": "docx", "record": "pdf", "notes": "md", "context": "md"}
# The controls that the page keeps in view for each, with the rest folded. Redaction's are always in view.
PRESET_CONTROLS = {
    "transcript": "times files tool_details instructions answers_only all_branches front_matter reasoning "
    "combine paper time_zone name_pattern",
    "clean": "title author template combine",
    "record": "author page_prefix combine time_zone",
    "notes": "restore name_pattern",
    "context": "max_words group_by",
}


@dataclass(frozen=True, slots=True)
class Option:
    """What a field's flag and control need to know."""

    name: str
    # Both follow from the field's type: one of `_KINDS`, or a Literal of strings.
    kind: Kind
    choices: tuple[str, ...]
    default: Any
    group: Group
    help: str
    # In place of the name with hyphens.
    flag: str = ""
    metavar: str | None = None
    # Whether the page keeps it between visits. Never for what may name someone, or come from a chat.
    remembered: bool = True
    # Whether the options panel has a control for it.
    panel: bool = True
    # Its control is greyed out for other formats. Each is a format's name, or a switch of `Format`.
    formats: tuple[str, ...] = ()
    # It is greyed out while one of these switches is in force, and is shown only while `needs` is on.
    unless: tuple[str, ...] = ()
    needs: str = ""
    # Keys of the page's catalogue, in place of "options.NAME" and "options.NAME_hint".
    label: str = ""
    hint: str = ""


def option(default: T, group: Group, help: str, **details: object) -> T:
    """A field of `Options`. The details are those of `Option`."""
    return field(default=default, metadata={"group": group, "help": help, **details})


class _WithPreset(type):
    def __call__(cls, **given: Any) -> Any:
        """Here, and nowhere later, a keyword that was given can be told from a default."""
        preset = given.get("preset", "transcript")
        if preset not in PRESETS:
            raise ValueError(f"unknown preset {preset!r}; use one of {', '.join(PRESETS)}")
        return super().__call__(**PRESETS[preset] | given)

    @property
    def __signature__(cls) -> Signature:
        return signature(partial(cls.__init__, None))  # type: ignore[misc]


@dataclass(frozen=True, kw_only=True, slots=True)
class Options(metaclass=_WithPreset):
    """Choices that apply to every conversation of an export. docs/options.md describes each."""

    preset: Literal["transcript", "clean", "record", "notes", "context"] = option(
        "transcript", "purpose", "sets other options; a flag that is given wins", panel=False
    )
    content_only: bool = option(
        False,
        "purpose",
        "no speakers, heading, address or trace of the chat",
        formats=_DOCUMENTS,
        panel=False,
    )
    record: bool = option(
        False, "purpose", "a cover, numbered messages and checksums", formats=_DOCUMENTS, panel=False
    )
    notes: bool = option(
        False,
        "purpose",
        "notes for Obsidian or Logseq, which later runs add to",
        formats=("md",),
        panel=False,
    )
    context: bool = option(
        False, "purpose", "few, lean files for another assistant to read", formats=("md",), panel=False
    )
    title: str = option(
        "",
        "purpose",
        "of the document, in place of the chat's",
        remembered=False,
        label="options.document_title",
    )
    author: str = option(
        "", "purpose", "of the document", metavar="NAME", unless=("notes", "context"), remembered=False
    )
    page_prefix: str = option(
        "",
        "purpose",
        "before each page number, such as EX-",
        metavar="TEXT",
        formats=_PAGED,
        remembered=False,
    )
    restore: bool = option(
        False,
        "purpose",
        "write notes again that were deleted from the folder",
        formats=("md",),
        needs="notes",
        remembered=False,
    )
    max_words: int = option(
        400_000, "purpose", "in each context file (default: 400000)", formats=("md",), needs="context"
    )
    group_by: Literal["none", "project", "month", "year", "platform"] = option(
        "none", "purpose", "keep context files apart by this", formats=("md",), needs="context"
    )

    times: bool = option(True, "content", "the time of each message (default: on)", unless=("content_only",))
    files: bool = option(True, "content", "pictures and files (default: on)")
    tool_details: bool = option(False, "content", "the inputs and results of tools")
    instructions: bool = option(False, "content", "custom instructions and system prompts")
    answers_only: bool = option(False, "content", "leave out the prompts")
    all_branches: bool = option(
        False, "content", "every edit and regeneration, after the branch that was shown"
    )
    front_matter: bool = option(
        False,
        "content",
        "YAML front matter in Markdown",
        formats=("md",),
        unless=("notes", "context", "combine"),
    )
    # None leaves it to the format.
    reasoning: bool | None = option(None, "content", "the model's reasoning (default: on for json, else off)")

    format_prompts: bool = option(
        False, "content", "render math and Markdown in prompts", formats=_RENDERED, unless=("answers_only",)
    )
    contents: bool = option(
        False,
        "content",
        "a table of contents for a single conversation",
        formats=_DOCUMENTS,
        unless=("notes", "context", "combine"),
    )

    font: Literal["default", "serif", "sans"] = option("default", "look", "of the text", formats=_PAGED)
    text_size: int = option(0, "look", "in points, 6 to 24 (default: the format's own)", formats=_PAGED)
    margins: Literal["normal", "narrow", "wide"] = option("normal", "look", "of a page", formats=_PAGED)
    header: str = option(
        "", "look", "at the top of each page", metavar="TEXT", formats=_PAGED, remembered=False
    )
    footer: str = option(
        "", "look", "at the foot of each page", metavar="TEXT", formats=_PAGED, remembered=False
    )
    user_name: str = option(
        "",
        "look",
        "in place of User",
        metavar="NAME",
        formats=_NAMED,
        unless=("content_only", "answers_only"),
        remembered=False,
    )
    assistant_name: str = option(
        "",
        "look",
        "in place of Assistant",
        metavar="NAME",
        formats=_NAMED,
        unless=("content_only",),
        remembered=False,
    )
    template: bytes = option(
        b"",
        "look",
        "a .docx or .dotx whose styles and page set-up are used",
        formats=("docx",),
        remembered=False,
    )

    combine: bool = option(
        False,
        "documents",
        "one document with a table of contents (not for png, json, messages)",
        formats=("combines",),
        unless=("notes", "context"),
    )
    paper: Literal["a4", "letter", "a5"] = option(
        "a4", "documents", "the size of a page (default: a4)", formats=(*_PAGED, "html")
    )
    # One of locales.LANGUAGES.
    language: str = option("en", "documents", "of the labels (default: en)", panel=False)
    # Empty follows `language`.
    region: str = option(
        "", "documents", "date format, such as en-GB (default: the system's)", metavar="TAG", panel=False
    )
    time_zone: str = option("", "documents", "such as Europe/Berlin (default: the system's)", metavar="ZONE")
    name_pattern: str = option(
        DEFAULT_NAME_PATTERN,
        "documents",
        "from {date} {year} {month} {time} {title} {project} {platform} {id}, with / for folders "
        f'(default: "{DEFAULT_NAME_PATTERN}")',
        metavar="PATTERN",
        hint="options.pattern_hint",
        unless=("context", "combine"),
    )

    redact: bool = option(
        False,
        "redaction",
        "replace e-mail addresses, phone, card and IBAN numbers, IP addresses and keys",
        panel=False,
    )
    redact_words: tuple[str, ...] = option(
        (),
        "redaction",
        "redact this too (repeatable)",
        flag="redact-word",
        metavar="WORD",
        remembered=False,
        label="redact.words",
        hint="redact.words_hint",
    )
    spare: tuple[str, ...] = option(
        (), "redaction", "do not redact this (repeatable)", metavar="VALUE", remembered=False, panel=False
    )

    @property
    def is_record(self) -> bool:
        """Content alone has no place for a record's cover and marks."""
        return self.record and not self.content_only


def declared_options() -> list[Option]:
    """In the order of the flags and the controls."""
    return [
        Option(one.name, "choice", get_args(one.type), one.default, **one.metadata)
        if get_origin(one.type) is Literal
        else Option(one.name, _KINDS[one.type], (), one.default, **one.metadata)
        for one in fields(Options)
    ]


@dataclass(frozen=True, slots=True)
class Choice:
    """What the person picked within one conversation."""

    # The last message of the branch to follow. None is the branch they saw.
    leaf: str | None = None
    # Ids of turns to leave out.
    omitted: frozenset[str] = frozenset()
    # Ids of the turns to keep. None keeps them all.
    only: frozenset[str] | None = None
    # Single paragraphs to leave out, by the names that transcript/paragraphs.py gives them.
    paragraphs: frozenset[str] = frozenset()
