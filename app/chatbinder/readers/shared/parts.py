"""The plainest parts, made from unchecked values. Blank text makes no part."""

from collections import Counter

from chatbinder.model import Gap, Notice, Part, Text, Thinking
from chatbinder.readers.shared.addresses import without_signed
from chatbinder.readers.shared.fields import as_str

_KIND_LENGTH = 60
_ERROR_LENGTH = 400


def text_parts(value: object) -> list[Part]:
    text = as_str(value)
    return [Text(text)] if text.strip() else []


def thinking_parts(value: object) -> list[Part]:
    text = as_str(value).strip()
    return [Thinking(text)] if text else []


def unknown_part(kind: object) -> Gap:
    return Gap(Notice("unknown_content", as_str(kind)[:_KIND_LENGTH]))


def error_part(error: object) -> Gap:
    """A failure in the platform's own words, which are a string or sit in an object."""
    if isinstance(error, dict):
        error = next(filter(None, map(error.get, ("content", "message", "details", "detail", "code"))), "")
    words = " ".join(without_signed(as_str(error)).split())
    return Gap(Notice("platform_error", words[:_ERROR_LENGTH] + "…" * (len(words) > _ERROR_LENGTH)))


def cut_off_part(reason: object = "") -> Gap:
    return Gap(Notice("cut_off", as_str(reason)[:_KIND_LENGTH]))


def left_out_notices(counts: Counter[str]) -> list[Notice]:
    """One notice for all kinds. A kind is the name of the rule that dropped it, never a message's words."""
    detail = ", ".join(f"{kind} ×{count}" for kind, count in sorted(counts.items()) if count)
    return [Notice("skipped_content", detail)] if detail else []


def answered(parts: list[Part]) -> list[Part]:
    """An answer's parts, with a placeholder if it is blank or never got past its reasoning."""
    if all(isinstance(part, Thinking) for part in parts):
        return [*parts, Gap(Notice("no_answer"))]
    return parts
