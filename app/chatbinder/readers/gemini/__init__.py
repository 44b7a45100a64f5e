"""Gemini: Takeout's activity log, as JSON or HTML, and the history of Gemini in Workspace."""

from chatbinder.intake.layout import Places
from chatbinder.readers.gemini import activity, cards, grouping, takeout, workspace
from chatbinder.readers.reader import Reader

READERS = (
    Reader(
        "gemini",
        activity.is_gemini,
        takeout.read,
        lambda values, _: grouping.conversations(activity.activities(values)),
        places=Places(uploads=r"(?=[^/]*(?:Gemini|Bard))[^/]*/[^/]*-[0-9a-f]{16}(?:\(\d+\))?(?:\.\w+)?$"),
        keeps_uploads_beside=True,
        repeated_as="html",
    ),
    Reader(
        "gemini-html",
        cards.is_gemini,
        takeout.read,
        lambda values, _: grouping.conversations(cards.activities(values)),
        syntax="html",
        keeps_uploads_beside=True,
    ),
    Reader("workspace", workspace.recognises, workspace.read),
)
