"""One branch of a conversation, in turns, with options and redaction applied."""

from chatbinder.transcript.redaction import Redactor
from chatbinder.transcript.transcribe import transcribe

__all__ = ["Redactor", "transcribe"]
