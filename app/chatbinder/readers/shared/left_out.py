"""Counting the machine text that a reader leaves out."""

from collections import Counter

from chatbinder.model import Notice


def left_out_notices(counts: Counter[str]) -> list[Notice]:
    """One notice for all kinds. A kind is the name of the rule that dropped it, never a message's words."""
    detail = ", ".join(f"{kind} ×{count}" for kind, count in sorted(counts.items()) if count)
    return [Notice("skipped_content", detail)] if detail else []
