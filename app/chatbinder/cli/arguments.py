"""The command's flags, and the options and query that they stand for."""

import argparse
import calendar
import os
import re
import sys
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

from chatbinder.bundle.files import FILES
from chatbinder.bundle.filing import check_word_limit
from chatbinder.bundle.names import check_pattern
from chatbinder.library.query import ORDERS
from chatbinder.locales import LANGUAGES, language_of, regional_clock
from chatbinder.options import PRESET_FORMATS, Group, Kind, Option, Options, declared_options
from chatbinder.version import __version__
from chatbinder.writers.registry import FORMATS

_USAGE = """%(prog)s INPUT... --to FORMAT --out DIR [options]
       %(prog)s INPUT... --list [options]
       %(prog)s [INPUT...] --library FILE [options]
       %(prog)s --verify DIR"""

_EXIT_CODES = """exit status:
  0  converted, with or without warnings
  1  a conversation failed, the input was cut short, or a record has changed
  2  nothing usable"""

_GROUPS: dict[Group, str] = {
    "purpose": "what it is for",
    "content": "what goes in",
    "look": "how it looks",
    "documents": "the files",
    "redaction": "redaction",
}


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="chatbinder",
        usage=_USAGE,
        description="Turn ChatGPT, Claude, Gemini and other chat exports into documents, on this machine.",
        epilog=_EXIT_CODES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        # An abbreviation that works today would break when a later flag shares it.
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("inputs", nargs="*", metavar="INPUT", help="an archive, a folder or a file; - is standard input")
    add("--library", type=Path, metavar="FILE", help="add the inputs to this library, and use all of it")
    formats = [*FORMATS, FILES]
    add("--to", type=str.lower, choices=formats, metavar="FORMAT", help=", ".join(formats))
    add("--out", type=Path, metavar="DIR", help="the folder to write into")
    add("--list", action="store_true", help="list the conversations instead of converting them")
    add("--verify", type=Path, metavar="DIR", help="check a record against its SHA256SUMS")
    add("--version", action="version", version=f"chatbinder {__version__}")

    add = parser.add_argument_group("which conversations").add_argument
    add("--find", metavar="TEXT", help="the page's search: best matches first, then near ones")
    add("--search", default="", metavar="TEXT", help='words and "quoted phrases" that must all occur')
    add("--since", type=_period, metavar="DATE", help="begun in or after YYYY, YYYY-MM or YYYY-MM-DD")
    add("--until", type=_period, metavar="DATE", help="begun in or before it")
    add("--platform", metavar="NAME", help="from this platform, such as chatgpt or Gemini")
    add("--model", metavar="NAME", help="with an answer from this model")
    add("--project", metavar="NAME", help="in this project")
    add("--tag", metavar="NAME", help="with this tag of a library")
    add("--private", action="store_true", help="projects, memories and the like, in place of conversations")
    add("--id", action="append", default=[], help="with this id, as in the chat's address (repeatable)")
    add("--sort", type=str.lower, choices=ORDERS, help="default: newest, or the best match with --find")

    groups = {name: parser.add_argument_group(title) for name, title in _GROUPS.items()}
    for option in declared_options():
        groups[option.group].add_argument(
            f"--{option.flag or option.name.replace('_', '-')}", **_flag(option)
        )
    add = groups["look"].add_argument
    add("--fonts", type=Path, action="append", default=[], metavar="DIR", help="more fonts for pdf and png")

    add = parser.add_argument_group("running").add_argument
    add("--overwrite", action="store_true", help="also replace files that chatbinder did not write")
    add(
        "--jobs",
        type=int,
        default=_cores(),
        metavar="N",
        help="processes to read and write with (default: all cores)",
    )
    return parser


def _flag(option: Option) -> dict[str, Any]:
    kinds: dict[Kind, dict[str, Any]] = {
        "switch": {"action": argparse.BooleanOptionalAction},
        "auto": {"action": argparse.BooleanOptionalAction},
        "number": {"type": _count, "metavar": "N"},
        "list": {"action": "append"},
        "file": {"type": _contents, "metavar": "FILE"},
    }
    # With no default, a flag that is not given leaves no trace.
    flag = {"dest": option.name, "default": argparse.SUPPRESS, "help": option.help}
    particular = (
        {"type": str.lower, "choices": option.choices} if option.choices else kinds.get(option.kind, {})
    )
    if option.name == "language":
        particular = {
            "type": _language_tag,
            "metavar": "TAG",
            "help": f"{option.help}: {', '.join(LANGUAGES)}",
        }
    return flag | particular | ({"metavar": option.metavar} if option.metavar else {})


def _language_tag(tag: str) -> str:
    if not language_of(tag):
        raise argparse.ArgumentTypeError(f"invalid choice: {tag!r} (choose from {', '.join(LANGUAGES)})")
    return tag


def given_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The fields of `Options` whose flags were given, even with the default value."""
    names = {option.name for option in declared_options()}
    given = {name: value for name, value in vars(arguments).items() if name in names}
    return {name: tuple(value) if isinstance(value, list) else value for name, value in given.items()}


def options_from(arguments: argparse.Namespace) -> Options:
    """Raises ValueError for a flag whose value makes no sense."""
    options = Options(**given_options(arguments))
    arguments.to = arguments.to or PRESET_FORMATS.get(options.preset)
    if not arguments.inputs and not arguments.library:
        raise ValueError("give an INPUT, or --library FILE")
    only_adds = arguments.library and arguments.inputs and not (arguments.to or arguments.out)
    if not (arguments.list or (arguments.to and arguments.out) or (only_adds and arguments.find is None)):
        raise ValueError("give --to FORMAT and --out DIR, or --list")
    if arguments.jobs < 1:
        raise ValueError("--jobs takes a number from 1 up")
    for folder in arguments.fonts:
        if not folder.is_dir():
            raise ValueError(f"--fonts: {folder} is not a folder")
    check_pattern(options.name_pattern)
    check_word_limit(options)
    region, language = options.region or _region_for(options.language), language_of(options.language) or "en"
    return replace(
        options, redact=options.redact or bool(options.redact_words), region=region, language=language
    )


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)


def _contents(path: str) -> bytes:
    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise argparse.ArgumentTypeError(f"{path}: {error.strerror}") from None
    if not data:
        raise argparse.ArgumentTypeError(f"{path}: the file is empty")
    return data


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


def _region_for(tag: str) -> str:
    """The tag's date format, else the system's if its month names are in the language of the labels."""
    setting = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_TIME", "LANG"))), "")
    if not setting and sys.platform == "win32":
        import ctypes

        name = ctypes.create_unicode_buffer(85)
        ctypes.windll.kernel32.GetUserDefaultLocaleName(name, len(name))
        setting = name.value
    region = re.split("[.@]", tag if re.search(r"(?i)[-_](?:[a-z]{2}|\d{3})\b", tag) else setting)[0]
    try:
        regional_clock(region)
    except ValueError:
        return ""
    return region if language_of(region) == language_of(tag) else ""
