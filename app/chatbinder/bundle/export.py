"""The coordinator of an export: it owns the names, redaction's numbers, the report and the sink."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import msgspec

from chatbinder.bundle.index import index_page
from chatbinder.bundle.names import check_pattern, short_id
from chatbinder.bundle.rendering import (
    Item,
    Order,
    Rendered,
    decode_rendered,
    decode_surveys,
    render_job,
    survey_job,
)
from chatbinder.bundle.report import Outcome, Report
from chatbinder.bundle.sinks import Sink
from chatbinder.bundle.store import Store
from chatbinder.files import File
from chatbinder.jobs import Clocks, Done, Host, Job, Runner, Workers, batched
from chatbinder.library import Library
from chatbinder.locales import regional_clock
from chatbinder.model import Notice, Problem, Progress
from chatbinder.options import Choice
from chatbinder.transcript import Redactor, Value, combined, placeholders
from chatbinder.writers.registry import FORMATS
from chatbinder.writers.writer import Context, UnavailableError

# A combined document is built in memory, so past this much chat text and pictures it starts a new volume.
_VOLUME_BYTES = 128 << 20
# The chat text in one task of a quick format and of a slow one: about a tenth of a second's work.
_QUICK_BATCH, _SLOW_BATCH = 400_000, 30_000
# A conversation costs this much text's work for being one, and a file this share of its size.
_EACH, _FILE_SHARE = 2000, 20


class Export:
    """One export. Run `steps()` to its end, or close it to cancel; then read `report`.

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
        clocks: Clocks = regional_clock,
    ) -> None:
        if format_name not in FORMATS:
            raise ValueError(f"unknown format {format_name!r}; use one of {', '.join(FORMATS)}")
        check_pattern(context.options.name_pattern)
        self._library, self._keys, self._choices = library, keys, choices or {}
        self._format, self._context = FORMATS[format_name], context
        options = replace(
            context.options,
            reasoning=self._format.reasoning
            if context.options.reasoning is None
            else context.options.reasoning,
            combine=context.options.combine and self._format.combines and len(keys) > 1,
        )
        self._order = Order(format_name, options, context.now)
        self._host = Host(library.files, context.font_folders, context.system_fonts, clocks)
        self._store = Store(sink)
        self._volumes = 0
        # The conversations that have an outcome, and how many have been dealt with.
        self._reported: list[str] = []
        self._done = 0
        self.report = Report()

    def steps(self, workers: Workers | None = None) -> Generator[Any, None, None]:
        """Yields `Progress`, what a writer `Need`s, and `Pending` tasks."""
        yield Progress(0, len(self._keys))
        options = self._order.options
        if options.redact:
            self._order.numbers = placeholders((yield from self.survey(workers)), options.spare)
        for step in self._runner(render_job, workers).run(self._batches(options.combine)):
            if isinstance(step, Done):
                yield from self._save(step, workers)
                self._done += len(step.items)
                yield Progress(self._done, len(self._keys))
            else:
                yield (
                    Progress(self._done + step.done, len(self._keys)) if isinstance(step, Progress) else step
                )
        self._account_for_input()
        if len(self._reported) > 1:
            self.save_report()

    def survey(self, workers: Workers | None = None) -> Generator[Any, None, list[Value]]:
        """Every value that redaction finds in what this export would hold, in order."""
        surveys: list[list[Value]] = []
        for step in self._runner(survey_job, workers).run(self._batches(combine=False)):
            if isinstance(step, Done):
                surveys += decode_surveys(step.result) if step.result else []
            yield Progress(0, len(self._keys)) if isinstance(step, Done | Progress) else step
        return combined(surveys)

    def save_report(self) -> None:
        """Puts the report and the index beside the documents, as `steps` does for several conversations."""
        shared = replace(self.report, problems=list(filter(self._concerns_chosen, self._library.problems)))
        shared.problems = list(map(self._redacted, shared.problems))
        self._put_text("chatbinder-index", ".html", index_page(shared, self._context))
        self._put_text("chatbinder-report", ".txt", shared.text(self._context.labels))

    def _runner(self, job: Job, workers: Workers | None) -> Runner[str]:
        return Runner(job, self._pack, self._host, workers)

    def _pack(self, keys: list[str]) -> bytes:
        items = [Item(key, self._library.model(key), self._choices.get(key)) for key in keys]
        return msgspec.msgpack.encode(msgspec.structs.replace(self._order, items=items))

    def _batches(self, combine: bool) -> Iterator[list[str]]:
        entries = self._library.entries
        if combine:
            return batched(
                self._keys, lambda key: entries[key].summary.length + entries[key].file_bytes, _VOLUME_BYTES
            )
        return batched(
            self._keys,
            lambda key: _EACH + entries[key].summary.length + entries[key].file_bytes // _FILE_SHARE,
            _SLOW_BATCH if self._format.slow else _QUICK_BATCH,
        )

    def _save(self, done: Done[str], workers: Workers | None) -> Iterator[Any]:
        if done.result is None:
            self._record(done.items[0], self._died(done.items[0]))
            return
        rendered = decode_rendered(done.result)
        if rendered.unavailable:
            raise UnavailableError(self._order.format)
        if self._save_side_files(rendered):
            for step in self._runner(render_job, workers).run([done.items]):
                if isinstance(step, Done) and step.items == done.items and step.result:
                    rendered = decode_rendered(step.result)
                elif not isinstance(step, Done | Progress):
                    yield step
        if self._order.options.combine:
            self._save_volumes(rendered, more=self._done + len(done.items) < len(self._keys))
        else:
            self._save_documents(done.items, rendered)
        for key, outcome in zip(done.items, rendered.outcomes, strict=True):
            self._record(key, outcome)

    def _died(self, key: str) -> Outcome:
        """A title that may come from a left-out prompt is not told."""
        conversation = self._library.load(key)
        title = "" if conversation.derived_title else self._said(conversation.title)
        return Outcome(title, [Notice("failed", "WorkerDiedError")])

    def _record(self, key: str, outcome: Outcome) -> None:
        # A conversation with every message unticked was not chosen at all.
        choice = self._choices.get(key)
        if not (outcome.has("empty") and choice and (choice.omitted or choice.only is not None)):
            self._reported.append(key)
            self.report.outcomes.append(outcome)

    def _save_side_files(self, rendered: Rendered) -> bool:
        """Whether one had to take another name, so that the documents' links must be written again."""
        moved = {}
        for name, ref in rendered.side_files.items():
            saved = self._store.put_once(name, self._library.files.resolve(ref))
            if saved != self._order.renamed.get(name, name):
                moved[name] = saved
        self._order.renamed |= moved
        return bool(moved)

    def _save_documents(self, keys: list[str], rendered: Rendered) -> None:
        volumes: dict[int, list[bytes]] = {}
        for document in rendered.documents:
            volumes.setdefault(document.items[0], []).append(document.data)
        for at, files in volumes.items():
            stem, outcome = rendered.stems[at], rendered.outcomes[at]
            if self._store.is_taken(f"{stem}.{self._format.extension}"):
                stem += f" {short_id(keys[at])}"
            for number, data in enumerate(files, 1):
                self._put_volume(stem, number if len(files) > 1 else None, data, [outcome])

    def _save_volumes(self, rendered: Rendered, more: bool) -> None:
        context = self._context
        stem = f"{context.clock.local(context.now):%Y-%m-%d} {context.labels('combined_title')}"
        for document in rendered.documents:
            self._volumes += 1
            numbered = more or len(rendered.documents) > 1 or self._volumes > 1
            outcomes = [rendered.outcomes[at] for at in document.items]
            self._put_volume(stem, self._volumes if numbered else None, document.data, outcomes)

    def _put_volume(self, stem: str, number: int | None, data: bytes, outcomes: list[Outcome]) -> None:
        if number:
            stem += f" {self._context.labels('volume', number=number)}"
        name = self._store.put(stem, f".{self._format.extension}", File.of(stem, data))
        for outcome in outcomes:
            outcome.files.append(name)
        if outcomes:
            outcomes[-1].notices += self._store.take_notices()

    def _put_text(self, stem: str, extension: str, text: str) -> None:
        self._store.put(stem, extension, File.of(stem, text.encode()))

    def _is_everything(self) -> bool:
        return len(self._reported) == len(self._library)

    def _concerns_chosen(self, problem: Problem) -> bool:
        """A report that travels with some conversations names no file but theirs."""
        entries = self._library.entries
        sources = (source for key in self._reported if key in entries for source in entries[key].sources)
        return self._is_everything() or any(f"{source}/".startswith(f"{problem.file}/") for source in sources)

    def _account_for_input(self) -> None:
        self.report.problems = list(map(self._redacted, self._library.problems))
        for skipped in self._library.skipped if self._is_everything() else ():
            notice = replace(skipped.notice, detail=self._said(skipped.notice.detail))
            self.report.outcomes.append(Outcome(self._said(skipped.title), [notice]))

    def _redacted(self, problem: Problem) -> Problem:
        return replace(problem, file=self._said(problem.file), detail=self._said(problem.detail))

    def _said(self, text: str) -> str:
        return self._redactor.text(text) if self._order.options.redact else text

    @cached_property
    def _redactor(self) -> Redactor:
        return Redactor(self._order.options.redact_words, self._order.options.spare, self._order.numbers)
