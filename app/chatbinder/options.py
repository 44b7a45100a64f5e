"""What the person can choose about an export. The page's controls and the CLI's flags mirror these."""

from dataclasses import dataclass
from typing import Literal

DEFAULT_NAME_PATTERN = "{date} {title} {id}"


@dataclass(frozen=True, kw_only=True, slots=True)
class Options:
    """Choices that apply to every conversation of an export. docs/options.md describes each."""

    # None leaves it to the format: on for `json`, off for the rest.
    reasoning: bool | None = None
    tool_details: bool = False
    instructions: bool = False
    times: bool = True
    answers_only: bool = False
    files: bool = True
    front_matter: bool = False
    all_branches: bool = False
    combine: bool = False
    paper: Literal["a4", "letter"] = "a4"
    name_pattern: str = DEFAULT_NAME_PATTERN
    # Of the labels: one of locales.LANGUAGES.
    language: str = "en"
    # The regional date format, as a tag such as "en-GB". Empty follows `language`.
    region: str = ""
    # An IANA name. Empty is the machine's own zone.
    time_zone: str = ""
    redact: bool = False
    redact_words: tuple[str, ...] = ()
    # Values that redaction would take, and must leave.
    spare: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Choice:
    """What the person picked within one conversation."""

    # The last message of the branch to follow. None is the branch they saw.
    leaf: str | None = None
    # Ids of turns to leave out.
    omitted: frozenset[str] = frozenset()
    # Ids of the turns to keep. None keeps them all.
    only: frozenset[str] | None = None
