"""What redaction would do to an export, for the person to look over before it leaves."""

from chatbinder.files import Resolve
from chatbinder.model import Conversation
from chatbinder.options import Choice, Options
from chatbinder.transcript.redaction import Redactor
from chatbinder.transcript.transcribe import EMBEDDED_ONLY, transcribe
from chatbinder.transcript.values import Value


def survey(
    conversation: Conversation,
    options: Options,
    choice: Choice | None = None,
    resolve: Resolve = EMBEDDED_ONLY,
    *,
    side_files: bool = True,
) -> list[Value]:
    """What an export with these options would replace or spare."""
    redactor = Redactor(options.redact_words, options.spare)
    transcribe(conversation, options, choice, redactor, resolve, side_files=side_files, leaves=False)
    return redactor.values
