"""Notes for Obsidian and Logseq: Markdown that a later export can find and add to."""

from chatbinder.writers.notes.inert import inert
from chatbinder.writers.notes.note import MARKS, Note, decode_note

__all__ = ["MARKS", "Note", "decode_note", "inert"]
