"""One branch of a conversation, in turns, with options and redaction applied."""

from chatbinder.transcript.redaction import Redactor
from chatbinder.transcript.review import remaining, survey, unfound
from chatbinder.transcript.transcribe import transcribe
from chatbinder.transcript.values import Value, combined, placeholders

__all__ = ["Redactor", "Value", "combined", "placeholders", "remaining", "survey", "transcribe", "unfound"]
