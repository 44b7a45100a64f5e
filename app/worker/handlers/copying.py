"""Text for the clipboard."""

from dataclasses import replace

from chatbinder.options import Choice, Options
from chatbinder.writers.shared.lexers import lexers_for
from worker.calls import Call, handler
from worker.numbering import numbering
from worker.session import session


@handler
async def copy(call: Call[None], key: str, choice: Choice, options: Options, rich: bool) -> str:
    from worker.clipboard import as_markdown, as_rich_text

    context = session.context(replace(options, combine=False))
    transcript, _ = numbering.transcribe(session.open(key), context.options, choice, leaves=True)
    # Content alone has no heading to drop, and a record keeps its numbers and marks however little it holds.
    bare = choice.only is not None and not (options.content_only or options.record)
    if rich:
        await call.fetch(lexers_for(transcript.turns))
    return (as_rich_text if rich else as_markdown)(transcript, context, bare)
