"""The coordinator of an export: it owns the names, redaction's numbers, the report and the sink."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import msgspec

from chatbinder.bundle.accounting import account_of, is_everything
from chatbinder.bundle.checksums import SUMS, source_files, sums_text
from chatbinder.bundle.filing import Filing, Volumes, check_word_limit
from chatbinder.bundle.folder_store import FolderStore
from chatbinder.bundle.index import index_note, index_page
from chatbinder.bundle.names import INDEX, REPORT, check_pattern
from chatbinder.bundle.rendering import (
    Item,
    Order,
    decode_rendered,
    decode_surveys,
    render_job,
    survey_job,
    title_of_failed,
)
from chatbinder.bundle.report import Outcome, Report
from chatbinder.bundle.sinks import Folder, Sink, Steps
from chatbinder.bundle.store import Draft, SinkStore, Store
from chatbinder.bundle.subjects import Subjects
from chatbinder.jobs import Clocks, Done, Host, Job, Runner, Workers, batched
from chatbinder.library import Library
from chatbinder.locales import regional_clock
from chatbinder.model import Notice, Problem, Progress, decode_model
from chatbinder.options import DEFAULT_NAME_PATTERN, Choice, Options
from chatbinder.transcript import Redactor, Value, combined, placeholders, unfound
from chatbinder.transcript.turns import SourceFile
from chatbinder.writers.registry import FORMATS
from chatbinder.writers.writer import Context, UnavailableError

# A combined document is built in memory, so past this much chat text and pictures it starts a new volume.
_VOLUME_BYTES = 128 << 20
# The chat text in one task of a quick format and of a slow one: about a tenth of a second's work.
_QUICK_BATCH, _SLOW_BATCH = 400_000, 30_000
# A conversation costs this much text's work for being one, and a file this share of its size.
_EACH, _FILE_SHARE = 2000, 20
_KEPT_PER_STEP = 500


def _store_for(sink: Sink | Folder, context: Context) -> Store:
    if not isinstance(sink, Folder):
        return SinkStore(sink, context)
    if context.options.notes:
        from chatbinder.bundle.vault import VaultStore

        return VaultStore(sink, context)
    return FolderStore(sink, context)


def _as_applied(options: Options, format_name: str, count: int) -> Options:
    """Without what this format, or this number of conversations, rules out."""
    format_ = FORMATS[format_name]
    notes = options.notes and format_name == "md"
    context = options.context and format_name == "md" and not notes
    combine = (options.combine or format_name == "jsonl") and format_.combines and count > 1 and not notes
    return replace(
        options,
        reasoning=format_.reasoning if options.reasoning is None else options.reasoning,
        combine=combine or context,
        name_pattern=DEFAULT_NAME_PATTERN if combine or context else options.name_pattern,
        notes=notes,
        context=context,
        record=options.record and not context,
    )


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
        sink: Sink | Folder,
        choices: Mapping[str, Choice] | None = None,
        clocks: Clocks = regional_clock,
        number: Callable[[list[Value], tuple[str, ...]], dict[str, str]] = placeholders,
    ) -> None:
        if format_name not in FORMATS:
            raise ValueError(f"unknown format {format_name!r}; use one of {', '.join(FORMATS)}")
        if format_name == "docx" and context.options.template:
            from chatbinder.writers.docx.template import check_template

            check_template(context.options.template, context.labels)
        self._library, self._keys, self._choices = library, list(dict.fromkeys(keys)), choices or {}
        self._format, self._context = FORMATS[format_name], context
        options = _as_applied(context.options, format_name, len(keys))
        check_pattern(options.name_pattern)
        check_word_limit(options)
        self._order = Order(format_name, options, context.now)
        if self._order.is_bound:
            self._keys.sort()
        # Oldest first, so that next month's conversations do not shift the placeholders of a vault's notes.
        if options.is_record or self._order.is_bound or options.notes:
            self._keys.sort(key=lambda key: library.summary(key).date or 0)
        # For a record: the files that each conversation was read from.
        self._source_files: dict[str, list[SourceFile]] = {}
        self._host = Host(library.files, context.font_folders, context.system_fonts, clocks)
        self._store = _store_for(sink, replace(context, options=options))
        self._number = number
        # The outcomes by conversation, and how many conversations have been dealt with.
        self._reported: dict[str, Outcome] = {}
        self._done = 0
        self.report = Report()

    def steps(self, workers: Workers | None = None) -> Generator[Any, None, None]:
        """Yields `Progress`, what a writer `Need`s, and `Pending` tasks."""
        yield Progress(0, len(self._keys))
        options = self._order.options
        if options.redact:
            values = yield from self.survey(workers)
            self._order.numbers = self._number(values, options.spare)
            self.report.unfound = unfound(options.redact_words, values)
        if options.is_record:
            self._source_files = yield from source_files(self._library, self._keys, self._said)
        try:
            yield from self._store.open()
            yield from self._documents(workers)
            self.report.outcomes = [self._reported[key] for key in self._keys if key in self._reported]
            self._account_for_input()
            self.report.notices = yield from self._store.notices()
            yield from self.save_report()
            if options.is_record and (sums := sums_text(self._store.sums())):
                yield from self._store.put(Draft(self._subjects.whole(SUMS, sums), SUMS, "", [sums.encode()]))
            yield from self._store.save()
        finally:
            self._store.close()

    def survey(self, workers: Workers | None = None) -> Generator[Any, None, list[Value]]:
        """Every value that redaction finds in what this export would hold, in order."""
        surveys: list[list[Value]] = []
        for step in self._runner(survey_job, workers).run(self._batches(self._keys, combine=False)):
            if isinstance(step, Done):
                surveys += decode_surveys(step.result) if step.result else []
            yield Progress(0, len(self._keys)) if isinstance(step, Done | Progress) else step
        return combined(surveys)

    def _documents(self, workers: Workers | None) -> Steps[None]:
        combine, total = self._order.options.combine, len(self._keys)
        for number, key in enumerate(self._keys if self._store.has_earlier and not combine else (), 1):
            if outcome := (yield from self._store.kept(self._subjects.one(key))):
                self._record(key, outcome)
                self._done += 1
            if number % _KEPT_PER_STEP == 0:
                yield Progress(self._done, total)
        keys = [key for key in self._keys if key not in self._reported]
        for step in self._runner(render_job, workers).run(self._batches(keys, self._order.combines)):
            if isinstance(step, Done):
                yield from self._save(step, workers)
                yield from self._store.save(if_due=True)
                self._done += len(step.items)
                yield Progress(self._done, total)
            else:
                yield Progress(self._done + step.done, total) if isinstance(step, Progress) else step
        yield from self.filing.finish()
        if not keys:
            yield Progress(total, total)

    def save_report(self, always: bool = False) -> Steps[None]:
        """Puts the index and the report beside several conversations. An index that is there is kept true."""
        store, context, notes = self._store, self._context, self._order.options.notes
        is_alone = len(self._reported) < 2 and not (store.is_folder and len(self.report.outcomes) > 1)
        is_bound = self._order.is_bound
        if is_bound and not store.is_folder:
            is_alone = len({path for outcome in self.report.outcomes for path in outcome.files}) < 2
        is_alone = is_alone and not always
        index = ".md" if notes else ".html"
        if not (is_alone or is_bound) or store.holds(INDEX + index) or (notes and store.is_folder):
            rows = store.rows(self.report.outcomes)
            subject = self._subjects.whole(INDEX + index, rows)
            if not (yield from store.kept(subject)):
                text = index_note(rows, context, store.is_unique) if notes else index_page(rows, context)
                yield from store.put(Draft(subject, INDEX, index, [text.encode()]))
        if not is_alone:
            text = self._report_text()
            yield from store.put(Draft(self._subjects.whole(REPORT, text), REPORT, ".txt", [text.encode()]))

    def _report_text(self) -> str:
        problems = filter(self._concerns_chosen, self._library.problems)
        return replace(self.report, problems=list(map(self._redacted, problems))).text(self._context.labels)

    def _runner(self, job: Job, workers: Workers | None) -> Runner[str]:
        return Runner(job, self._pack, self._host, workers)

    def _pack(self, keys: list[str]) -> bytes:
        return msgspec.msgpack.encode(msgspec.structs.replace(self._order, items=list(map(self._item, keys))))

    def _item(self, key: str) -> Item:
        tags = self._library.summary(key).tags if self._order.options.notes else ()
        return Item(
            key, self._library.model(key), self._choices.get(key), self._source_files.get(key, []), tags
        )

    def _batches(self, keys: list[str], combine: bool) -> Iterator[list[str]]:
        entries = self._library.entries
        if combine:
            return batched(
                keys, lambda key: entries[key].summary.length + entries[key].file_bytes, _VOLUME_BYTES
            )
        return batched(
            keys,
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
        if (yield from self.filing.save_side_files(rendered, Progress(self._done, len(self._keys)))):
            for step in self._runner(render_job, workers).run([done.items]):
                if isinstance(step, Done) and step.items == done.items and step.result:
                    rendered = decode_rendered(step.result)
                elif not isinstance(step, Done | Progress):
                    yield step
        yield from self.filing.save(done.items, rendered)
        for key, outcome in zip(done.items, rendered.outcomes, strict=True):
            self._record(key, outcome)

    def _died(self, key: str) -> Outcome:
        title = self._said(title_of_failed(decode_model(self._library.model(key)), self._order.options))
        return Outcome(title, [Notice("failed", "WorkerDiedError")])

    def _record(self, key: str, outcome: Outcome) -> None:
        # A conversation with every message unticked was not chosen at all.
        choice = self._choices.get(key)
        if not (outcome.has("empty") and choice and (choice.omitted or choice.only is not None)):
            self._reported[key] = outcome
            self.report.outcomes.append(outcome)

    def _is_everything(self) -> bool:
        return is_everything(self._library, self._reported)

    def _concerns_chosen(self, problem: Problem) -> bool:
        """A report that travels with some conversations names no file but theirs."""
        entries = self._library.entries
        sources = (source for key in self._reported if key in entries for source in entries[key].sources)
        return self._is_everything() or any(f"{source}/".startswith(f"{problem.file}/") for source in sources)

    def _account_for_input(self) -> None:
        self.report.problems = list(map(self._redacted, self._library.problems))
        if not self._is_everything():
            return
        self.report.members = list(account_of(self._library, self._reported, self._said))
        for skipped in self._library.skipped:
            notice = replace(skipped.notice, detail=self._said(skipped.notice.detail))
            title = "" if self._order.options.content_only else self._said(skipped.title)
            self.report.outcomes.append(Outcome(title, [notice]))

    def _redacted(self, problem: Problem) -> Problem:
        return replace(problem, file=self._said(problem.file), detail=self._said(problem.detail))

    def _said(self, text: str) -> str:
        return self._redactor.text(text) if self._order.options.redact else text

    @cached_property
    def filing(self) -> Filing:
        order = self._order
        kind = Volumes if order.combines else Filing
        if order.is_bound:
            from chatbinder.bundle.binding import Binding, ContextFiles

            kind = ContextFiles if order.options.context else Binding
        return kind(self._library, self._keys, order, self._context, self._store, self._subjects, self._said)

    @cached_property
    def _subjects(self) -> Subjects:
        return Subjects(self._library, self._choices, self._source_files, self._order, self._context)

    @cached_property
    def _redactor(self) -> Redactor:
        return Redactor(self._order.options.redact_words, self._order.options.spare, self._order.numbers)
