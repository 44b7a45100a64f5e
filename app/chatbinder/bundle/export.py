"""The export job: each chosen conversation through the transcript and a writer, into a sink."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from chatbinder.bundle.index import index_page
from chatbinder.bundle.names import check_pattern, short_id, stem_for
from chatbinder.bundle.report import Outcome, Report
from chatbinder.bundle.sinks import Sink
from chatbinder.bundle.store import OutputError, Store
from chatbinder.files import File
from chatbinder.library import Library
from chatbinder.library.library import failure_notice
from chatbinder.model import Notice, Progress
from chatbinder.options import Choice
from chatbinder.transcript import Redactor, transcribe
from chatbinder.transcript.turns import Transcript
from chatbinder.writers.registry import FORMATS
from chatbinder.writers.writer import Context, Need, UnavailableError

Steps = Iterator[Need | Progress]

# A combined document is built in memory, so past this much chat text and pictures it starts a new volume.
_VOLUME_BYTES = 128 << 20
# Fewer conversations than this are done before other processes could start.
_WORTH_PROCESSES = 8


@dataclass(slots=True)
class _Task:
    key: str
    transcript: Transcript
    outcome: Outcome


class Export:
    """One export. Run `steps()` to its end, or stop between steps to cancel; then read `report`.

    Raises ValueError for options that do not fit. `steps` raises OutputError when the sink cannot take more
    and UnavailableError when this edition lacks the format; a conversation that fails is just reported.
    """

    def __init__(
        self,
        library: Library,
        keys: Sequence[str],
        format_name: str,
        context: Context,
        sink: Sink,
        choices: Mapping[str, Choice] | None = None,
    ) -> None:
        if format_name not in FORMATS:
            raise ValueError(f"unknown format {format_name!r}; use one of {', '.join(FORMATS)}")
        check_pattern(context.options.name_pattern)
        self._library, self._keys, self._choices = library, keys, choices or {}
        self._format = FORMATS[format_name]
        options = context.options
        self._options = replace(
            options,
            reasoning=self._format.reasoning if options.reasoning is None else options.reasoning,
            combine=options.combine and self._format.combines and len(keys) > 1,
        )
        self._notices: list[Notice] = []
        self._store = Store(sink, self._notices)
        self._context = replace(
            context,
            options=self._options,
            attach=self._store.attach,
            resolve=library.files.resolve,
            notices=self._notices,
        )
        self._redactor = Redactor(options.redact_words)
        self._volumes = 0
        self.report = Report()

    def steps(self, jobs: int = 1) -> Steps:
        yield self._progress()
        if self._options.combine:
            yield from self._combined()
        elif jobs > 1 and self._format.slow and len(self._keys) >= _WORTH_PROCESSES:
            yield from self._in_processes(jobs)
        else:
            for task in self._tasks():
                yield from self._separate(task)
        self._account_for_input()
        if len(self._keys) > 1:
            self.save_report()

    def save_report(self) -> None:
        """Puts the report and the index beside the documents, as `steps` does for several conversations."""
        self._put_text("chatbinder-index", ".html", index_page(self.report, self._context))
        self._put_text("chatbinder-report", ".txt", self.report.text(self._context.labels))

    def _progress(self) -> Progress:
        return Progress(len(self.report.outcomes), len(self._keys))

    def _said(self, text: str) -> str:
        return self._redactor.text(text) if self._options.redact else text

    def _tasks(self) -> Iterator[_Task]:
        for key in self._keys:
            summary = self._library.summary(key)
            outcome = Outcome(self._said(summary.title), [], [], self._said(summary.platform), summary.date)
            self.report.outcomes.append(outcome)
            try:
                conversation = self._library.load(key)
                transcript = transcribe(
                    conversation,
                    self._options,
                    self._choices.get(key),
                    self._redactor,
                    self._library.files.resolve,
                )
            except Exception as error:
                self._fail(outcome, error)
                continue
            outcome.notices, outcome.turns = list(transcript.notices), len(transcript.turns)
            if transcript.turns:
                yield _Task(key, transcript, outcome)
            else:
                outcome.notices.append(Notice("empty"))

    def _fail(self, outcome: Outcome, error: Exception) -> None:
        outcome.notices.append(Notice("failed", self._said(failure_notice(error).detail)))

    def _take_notices(self, outcome: Outcome) -> None:
        outcome.notices = list(dict.fromkeys([*outcome.notices, *self._notices]))
        self._notices.clear()

    def _attempt(
        self, steps: Callable[[], Iterator[Need | bytes]], outcomes: list[Outcome]
    ) -> Generator[Need, None, list[bytes] | None]:
        """Runs a writer's steps, passing its needs up. Returns its files, or None if it failed."""
        files: list[bytes] = []
        try:
            for step in steps():
                if isinstance(step, Need):
                    yield step
                else:
                    files.append(step)
        except (OutputError, UnavailableError):
            raise
        except Exception as error:  # One bad conversation never stops the rest.
            self._notices.clear()
            for outcome in outcomes:
                self._fail(outcome, error)
            return None
        return files

    def _separate(self, task: _Task) -> Steps:
        def steps() -> Iterator[Need | bytes]:
            yield from writer.add(task.transcript)
            yield from writer.finish()

        writer = self._format.open(self._context)
        files = yield from self._attempt(steps, [task.outcome])
        self._save(task, files or [])
        yield self._progress()

    def _in_processes(self, jobs: int) -> Steps:
        from chatbinder.bundle.parallel import write_in_processes

        tasks = ((task, task.transcript) for task in self._tasks())
        for task, future in write_in_processes(tasks, self._format, self._context, jobs):
            if future.exception():
                # Here it is reported like any failure or, if a process had died, it succeeds.
                yield from self._separate(task)
                continue
            files, notices = future.result()
            self._notices += notices
            self._save(task, files)
            yield self._progress()

    def _save(self, task: _Task, files: list[bytes]) -> None:
        context, extension = self._context, f".{self._format.extension}"
        pattern = self._options.name_pattern
        stem = stem_for(task.transcript, task.key, pattern, context.clock, context.labels("untitled"))
        if self._store.is_taken(stem + extension):
            stem += f" {short_id(task.key)}"
        for number, data in enumerate(files, 1):
            task.outcome.files.append(self._put_volume(stem, number if len(files) > 1 else None, data))
        self._take_notices(task.outcome)

    def _put_volume(self, stem: str, number: int | None, data: bytes) -> str:
        if number:
            stem += f" {self._context.labels('volume', number=number)}"
        return self._store.put(stem, f".{self._format.extension}", File.of(stem, data))

    def _combined(self) -> Steps:
        tasks = self._tasks()
        for first in tasks:
            yield from self._combine_some(chain([first], tasks))

    def _combine_some(self, tasks: Iterator[_Task]) -> Steps:
        """Fills one writer, which may itself split what it is given into volumes."""
        writer = self._format.open(self._context)
        waiting: list[Outcome] = []
        size = 0
        for task in tasks:
            files = yield from self._attempt(partial(writer.add, task.transcript), [task.outcome])
            if files is not None:
                self._save_combined(files, waiting, more=True)
                self._take_notices(task.outcome)
                waiting.append(task.outcome)
                size += self._library.summary(task.key).length + task.transcript.picture_bytes
            yield self._progress()
            if size > _VOLUME_BYTES:
                break
        if waiting:
            last = waiting[-1]
            files = yield from self._attempt(writer.finish, waiting)
            self._save_combined(files or [], waiting, more=len(self.report.outcomes) < len(self._keys))
            self._take_notices(last)

    def _save_combined(self, files: list[bytes], waiting: list[Outcome], more: bool) -> None:
        context = self._context
        stem = f"{context.clock.local(context.now):%Y-%m-%d} {context.labels('combined_title')}"
        for data in files:
            self._volumes += 1
            numbered = more or len(files) > 1 or self._volumes > 1
            name = self._put_volume(stem, self._volumes if numbered else None, data)
            for outcome in waiting:
                outcome.files.append(name)
            waiting.clear()

    def _account_for_input(self) -> None:
        for problem in self._library.problems:
            said = replace(problem, file=self._said(problem.file), detail=self._said(problem.detail))
            self.report.problems.append(said)
        # A report that travels with a few chosen conversations must not name the others.
        if len(self._keys) == len(self._library):
            for skipped in self._library.skipped:
                notice = replace(skipped.notice, detail=self._said(skipped.notice.detail))
                self.report.outcomes.append(Outcome(self._said(skipped.title), [notice]))

    def _put_text(self, stem: str, extension: str, text: str) -> None:
        self._store.put(stem, extension, File.of(stem, text.encode()))
