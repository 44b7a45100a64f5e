"""What the person can choose about an export. The flags and the page's controls are made from this."""

from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypeVar, get_args, get_origin

DEFAULT_NAME_PATTERN = "{date} {title} {id}"

T = TypeVar("T")
Group = Literal["content", "documents", "redaction"]
Kind = Literal["switch", "auto", "choice", "text", "number", "list", "file"]

_KINDS: dict[object, Kind] = {
    bool: "switch",
    bool | None: "auto",
    str: "text",
    int: "number",
    tuple[str, ...]: "list",
    bytes: "file",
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
    # Keys of the page's catalogue, in place of "options.NAME" and "options.NAME_hint".
    label: str = ""
    hint: str = ""


def option(default: T, group: Group, help: str, **details: object) -> T:
    """A field of `Options`. The details are those of `Option`."""
    return field(default=default, metadata={"group": group, "help": help, **details})


@dataclass(frozen=True, kw_only=True, slots=True)
class Options:
    """Choices that apply to every conversation of an export. docs/options.md describes each."""

    times: bool = option(True, "content", "the time of each message (default: on)")
    files: bool = option(True, "content", "pictures and files (default: on)")
    tool_details: bool = option(False, "content", "the inputs and results of tools")
    instructions: bool = option(False, "content", "custom instructions and system prompts")
    answers_only: bool = option(False, "content", "leave out the prompts")
    all_branches: bool = option(
        False, "content", "every edit and regeneration, after the branch that was shown"
    )
    front_matter: bool = option(False, "content", "YAML front matter in Markdown")
    # None leaves it to the format.
    reasoning: bool | None = option(None, "content", "the model's reasoning (default: on for json, else off)")

    combine: bool = option(
        False,
        "documents",
        "one document with a table of contents (not for png, json, messages)",
        formats=("combines",),
    )
    paper: Literal["a4", "letter"] = option("a4", "documents", "the size of a page (default: a4)")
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
        f'from {{date}} {{time}} {{title}} {{platform}} {{id}} (default: "{DEFAULT_NAME_PATTERN}")',
        metavar="PATTERN",
        hint="options.pattern_hint",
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
