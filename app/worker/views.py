"""What the preview shows: a branch as the options and redaction leave it, and a search within it."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from chatbinder.model import Conversation
from chatbinder.options import Choice, Options
from chatbinder.transcript import survey
from chatbinder.transcript.branches import shown_branch
from chatbinder.transcript.turns import Transcript
from chatbinder.writers.registry import FORMATS
from chatbinder.writers.writer import Context
from worker.numbering import as_exported, numbering, scans_of
from worker.results import Results
from worker.session import session

if TYPE_CHECKING:
    from chatbinder.library.search import Marker, Passage

_OPTIONS_THAT_SHOW = "instructions times files redact redact_words spare format_prompts language"


@dataclass(frozen=True, slots=True)
class View:
    """A branch of a conversation, and the search whose hits are marked in it."""

    key: str
    choice: Choice
    text: str
    # The export that the person is preparing.
    format: str
    options: Options
    # Changes when the numbers of placeholders do.
    numbering: int
    # Whether paragraphs carry their names, which takes parsing the whole branch.
    named: bool


@dataclass
class Branch:
    conversation: Conversation
    transcript: Transcript
    # Each placeholder, and what it stands for.
    redacted: dict[str, str]
    replaced: int


@dataclass(frozen=True, slots=True)
class Sought:
    """A search, as it bears on one branch."""

    marker: "Marker"
    passage: "Passage | None"


def _branch(view: View, options: Options) -> Branch:
    conversation, replaced = session.open(view.key), 0
    if options.redact:
        # What is exported is numbered before what is only shown.
        exported, resolve = as_exported(view.options, view.format), session.library.files.resolve
        side_files, scans = FORMATS[view.format].side_files, scans_of(conversation, options)
        values = survey(conversation, exported, view.choice, resolve, side_files=side_files, scans=scans)
        numbers = numbering.numbers(values, options.spare)
        replaced = sum(value.key in numbers for value in values)
    choice = Choice(view.choice.leaf)
    transcript, redactor = session.keep(
        "shown",
        (view.key, choice, view.named, view.numbering, options),
        lambda: numbering.transcribe(conversation, options, choice, leaves=False, named=view.named),
    )
    return Branch(conversation, transcript, redactor.found, replaced)


def branch_of(view: View) -> tuple[Branch, Context]:
    context = session.context(replace(view.options, content_only=False))
    # Reading shows everything, folded; the other options decide only what is exported.
    chosen = {name: getattr(context.options, name) for name in _OPTIONS_THAT_SHOW.split()}
    options = Options(reasoning=True, tool_details=True, **chosen)
    source = replace(view, text="") if options.redact else (view.key, view.choice.leaf, view.named, options)
    branch = session.keep("branch", source, lambda: _branch(view, options))
    return branch, context


async def sought_in(view: View) -> Sought | None:
    """None unless the conversation is a match, full or near."""
    library, key, leaf = session.library, view.key, view.choice.leaf
    asked = key, view.text, library.revision
    results = session.keep("marked", asked, lambda: Results(view.text, [library.summary(key)]))
    await results.finish()
    if not (hit := results.hits.get(key)):
        return None

    def seek() -> Sought:
        conversation = session.open(key)
        shown = shown_branch(conversation, leaf)
        return Sought(hit.marker, hit.marker.passage(conversation, shown[-1].id if shown else None))

    return session.keep("sought", (*asked, leaf), seek)
