"""Gemini: Takeout's activity log, as JSON or HTML, and the history of Gemini in Workspace."""

from chatbinder.readers.gemini import activity, cards, grouping, takeout, workspace
from chatbinder.readers.reader import Reader

READERS = (
    Reader(
        "gemini",
        activity.is_gemini,
        takeout.read,
        lambda values, _: grouping.conversations(activity.activities(values)),
    ),
    Reader(
        "gemini-html",
        cards.is_gemini,
        takeout.read,
        lambda values, _: grouping.conversations(cards.activities(values)),
        syntax="html",
    ),
    Reader("workspace", workspace.recognises, workspace.read),
)
