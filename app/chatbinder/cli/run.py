"""Running the command: progress, messages and the exit status."""

import argparse
import io
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from chatbinder.api import Archive, NothingToReadError, OnProgress
from chatbinder.bundle.report import Report, printable
from chatbinder.cli.arguments import build_parser, options_from
from chatbinder.cli.choosing import choose
from chatbinder.files import NoRoomError
from chatbinder.library import Summary
from chatbinder.library.database import LibraryError
from chatbinder.locales import Clock, Labels, regional_clock
from chatbinder.locales.labels import catalogue
from chatbinder.memory import collect_rarely
from chatbinder.options import Options
from chatbinder.transcript import Redactor

CONVERTED, INCOMPLETE, UNUSABLE, INTERRUPTED = 0, 1, 2, 130
_MOST_WARNINGS = 10


def run(argv: Sequence[str] | None) -> int:
    _write_unicode()
    parser = build_parser()
    arguments = parser.parse_intermixed_args(argv)
    if arguments.verify:
        return _verify(arguments)
    try:
        options = options_from(arguments)
        clock = regional_clock(options.region or options.language, options.time_zone)
        if options.template:
            from chatbinder.writers.docx.template import check_template

            check_template(options.template, Labels(options.language))
    except ValueError as error:
        parser.error(str(error))
    labels = Labels(options.language)
    collect_rarely()
    if threading.current_thread() is threading.main_thread():
        # Unwinding, as for Ctrl+C, stops the other processes and removes the file that is half written.
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        return _convert(arguments, options, labels, clock)
    except NothingToReadError as error:
        for problem in error.problems:
            _say(labels.problem(problem))
        if not error.problems:
            _say(f"{', '.join(arguments.inputs) or arguments.library}: {labels('nothing_read')}")
    except BrokenPipeError:
        # Whoever read the list has had enough; Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return CONVERTED
    except LibraryError as error:
        _say(labels.problem(error.problem(str(arguments.library))))
    except NoRoomError as error:
        key = "library_full" if arguments.library else "no_room"
        _say(labels(key, file=arguments.library, folder=tempfile.gettempdir(), cause=error.strerror))
    except OSError as error:
        _say(f"{os.fsdecode(error.filename or arguments.out)}: {error.strerror or error}")
    except KeyboardInterrupt:
        return INTERRUPTED
    return UNUSABLE


def _write_unicode() -> None:
    """Windows writes to a file or a pipe in a code page that lacks most letters."""
    for stream in (sys.stdout, sys.stderr):
        if sys.platform == "win32" and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


def _convert(arguments: argparse.Namespace, options: Options, labels: Labels, clock: Clock) -> int:
    with _bar(labels("reading"), "B") as progress:
        archive = Archive(
            *arguments.inputs,
            library=arguments.library,
            jobs=arguments.jobs,
            progress=progress,
            on_wait=lambda: _say(labels("library_waiting", file=arguments.library)),
        )
    with archive:
        for problem in archive.problems:
            _say(labels.problem(problem))
        status = INCOMPLETE if any(problem.incomplete for problem in archive.problems) else CONVERTED
        if arguments.library and arguments.inputs:
            counts = {"new": len(archive.new), "changed": len(archive.changed), "total": len(archive.find())}
            _say(labels("library_added", file=arguments.library, **counts))
        if not (arguments.list or arguments.to):
            return status
        chosen, near = choose(archive, arguments, clock)
        if not (chosen or (near and arguments.list)):
            is_private = not (arguments.private or archive.find())
            _say(labels("only_near" if near else "only_private" if is_private else "nothing_matches"))
            return UNUSABLE
        if arguments.list:
            _list(chosen, options, clock)
            _list(near, options, clock, "near")
            return status
        with _bar(labels("writing"), "") as progress:
            report = archive.export(
                arguments.to,
                arguments.out,
                chosen,
                options=options,
                fonts=arguments.fonts,
                overwrite=arguments.overwrite,
                jobs=arguments.jobs,
                progress=progress,
            )
    _summarise(report, labels)
    if not report.converted:
        return UNUSABLE
    return CONVERTED if report.complete else INCOMPLETE


def _verify(arguments: argparse.Namespace) -> int:
    from chatbinder.bundle.checksums import verify

    verdict = verify(arguments.verify)
    for line in verdict.lines(Labels(getattr(arguments, "language", "en"))):
        _say(line)
    return CONVERTED if verdict.unchanged else INCOMPLETE


def _say(text: str) -> None:
    print(printable(text), file=sys.stderr)


def _list(chosen: list[Summary], options: Options, clock: Clock, *marks: str) -> None:
    redactor = Redactor(options.redact_words, options.spare)
    encoding = sys.stdout.encoding or "utf-8"
    for summary in chosen:
        day = f"{clock.local(summary.date):%Y-%m-%d}" if summary.date else "-"
        title = redactor.text(summary.title) if options.redact else summary.title
        line = "\t".join(map(printable, [day, summary.platform or "-", str(summary.turns), title, *marks]))
        print(line.encode(encoding, "replace").decode(encoding))


def _summarise(report: Report, labels: Labels) -> None:
    warnings = [
        f"{outcome.title or labels('untitled')}: {labels.notice(notice)}"
        for outcome in sorted(report.outcomes, key=lambda outcome: not outcome.has("failed"))
        for notice in outcome.notices
        if notice.code != "empty"
    ]
    shown = warnings[:_MOST_WARNINGS] if len(report.outcomes) > 1 else warnings
    for warning in shown:
        _say(warning)
    if len(shown) < len(warnings):
        _say(labels("more_warnings", count=len(warnings) - len(shown)))
    if report.unfound:
        _say(catalogue(labels.language, "page")["review.unfound"].format(words="; ".join(report.unfound)))
    _say(report.totals(labels))


@contextmanager
def _bar(label: str, unit: str) -> Iterator[OnProgress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    # Its watching thread would rule out forking.
    tqdm.monitor_interval = 0
    with tqdm(desc=label, unit=unit, unit_scale=bool(unit), leave=False) as bar:

        def show(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield show
