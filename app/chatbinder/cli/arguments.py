"""The command's flags, and the options and query that they stand for."""

import argparse
import calendar
import os
import re
from dataclasses import fields
from datetime import date
from pathlib import Path
from typing import Any

from chatbinder.bundle.names import check_pattern
from chatbinder.library import Query
from chatbinder.library.overview import start_of_day
from chatbinder.locales import LANGUAGES, Clock, regional_clock
from chatbinder.options import DEFAULT_NAME_PATTERN, Options
from chatbinder.version import __version__
from chatbinder.writers.registry import FORMATS

_EXIT_CODES = """exit status:
  0  converted, with or without warnings
  1  a conversation failed, or the input was cut short
  2  nothing usable"""

_SWITCHES = {
    "reasoning": "the model's reasoning (default: on for json, else off)",
    "tool_details": "the inputs and results of tools",
    "instructions": "custom instructions and system prompts",
    "times": "the time of each message (default: on)",
    "files": "pictures and files (default: on)",
    "answers_only": "leave out the prompts",
    "all_branches": "every edit and regeneration, after the branch that was shown",
    "front_matter": "YAML front matter in Markdown",
    "combine": "one document with a table of contents (not for png, json, messages)",
    "redact": "replace e-mail addresses, phone, card and IBAN numbers, IP addresses and keys",
}


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="chatbinder",
        usage="%(prog)s INPUT... --to FORMAT --out DIR [options]\n       %(prog)s INPUT... --list [options]",
        description="Turn ChatGPT, Claude, Gemini and other chat exports into documents, on this machine.",
        epilog=_EXIT_CODES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        # An abbreviation that works today would break when a later flag shares it.
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("inputs", nargs="+", type=Path, metavar="INPUT", help="an export: an archive, a folder or a file")
    add("--to", type=str.lower, choices=FORMATS, metavar="FORMAT", help=", ".join(FORMATS))
    add("--out", type=Path, metavar="DIR", help="the folder to write into")
    add("--list", action="store_true", help="list the conversations instead of converting them")
    add("--version", action="version", version=f"chatbinder {__version__}")

    add = parser.add_argument_group("which conversations").add_argument
    add("--search", default="", metavar="TEXT", help='words and "quoted phrases" that must all occur')
    add("--since", type=_period, metavar="DATE", help="begun in or after YYYY, YYYY-MM or YYYY-MM-DD")
    add("--until", type=_period, metavar="DATE", help="begun in or before it")

    add = parser.add_argument_group("what goes in").add_argument
    for name, text in _SWITCHES.items():
        flag = "--" + name.replace("_", "-")
        add(flag, action=argparse.BooleanOptionalAction, default=getattr(Options(), name), help=text)
    add("--redact-word", action="append", default=[], metavar="WORD", help="redact this too (repeatable)")
    add("--spare", action="append", default=[], metavar="VALUE", help="do not redact this (repeatable)")

    add = parser.add_argument_group("how it looks").add_argument
    add("--paper", type=str.lower, choices=("a4", "letter"), default="a4")
    add("--language", type=str.lower, choices=LANGUAGES, default="en", help="of the labels (default: en)")
    add("--region", default="", metavar="TAG", help="date format, such as en-GB (default: the system's)")
    add("--time-zone", default="", metavar="ZONE", help="such as Europe/Berlin (default: the system's)")
    add("--fonts", type=Path, action="append", default=[], metavar="DIR", help="more fonts for pdf and png")
    add(
        "--name-pattern",
        default=DEFAULT_NAME_PATTERN,
        metavar="PATTERN",
        help=f'from {{date}} {{time}} {{title}} {{platform}} {{id}} (default: "{DEFAULT_NAME_PATTERN}")',
    )

    add = parser.add_argument_group("running").add_argument
    add("--overwrite", action="store_true", help="also replace files that chatbinder did not write")
    add(
        "--jobs",
        type=int,
        default=_cores(),
        metavar="N",
        help="processes for slow formats (default: all cores)",
    )
    return parser


def options_from(arguments: argparse.Namespace) -> Options:
    """Raises ValueError for a flag whose value makes no sense."""
    if not arguments.list and not (arguments.to and arguments.out):
        raise ValueError("give --to FORMAT and --out DIR, or --list")
    if arguments.jobs < 1:
        raise ValueError("--jobs takes a number from 1 up")
    for folder in arguments.fonts:
        if not folder.is_dir():
            raise ValueError(f"--fonts: {folder} is not a folder")
    check_pattern(arguments.name_pattern)
    given: dict[str, Any] = vars(arguments) | {
        "redact": arguments.redact or bool(arguments.redact_word),
        "redact_words": tuple(arguments.redact_word),
        "spare": tuple(arguments.spare),
        "region": arguments.region or _system_region(arguments.language),
    }
    return Options(**{field.name: given[field.name] for field in fields(Options)})


def query_from(arguments: argparse.Namespace, clock: Clock) -> Query:
    return Query(
        text=arguments.search,
        since=start_of_day(arguments.since[0], clock) if arguments.since else None,
        until=start_of_day(arguments.until[1], clock, days_later=1) if arguments.until else None,
    )


def _period(text: str) -> tuple[str, str]:
    """The first and last day of a year, a month or a day."""
    try:
        year, *rest = map(int, re.split("[-/.]", text))
        first = date(year, *[*rest, 1, 1][:2])
        if len(rest) > 2 or not 1970 <= year < 3000:
            raise ValueError(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not YYYY, YYYY-MM or YYYY-MM-DD") from None
    month = rest[0] if rest else 12
    last = first if len(rest) == 2 else date(year, month, calendar.monthrange(year, month)[1])
    return first.isoformat(), last.isoformat()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _system_region(language: str) -> str:
    """The system's date format, unless its month names would be in another language than the labels."""
    setting = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_TIME", "LANG"))), "")
    region = re.split("[.@]", setting)[0]
    try:
        regional_clock(region)
    except ValueError:
        return ""
    return region if region.startswith(language) else ""
