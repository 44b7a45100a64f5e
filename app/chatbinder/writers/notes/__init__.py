"""Notes for Obsidian and Logseq: Markdown that a later export can find and add to."""

from chatbinder.writers.notes.inert import inert
from chatbinder.writers.notes.note import MARKS, Note, decode_note
from chatbinder.writers.notes.writer import NoteWriter

__all__ = ["MARKS", "Note", "NoteWriter", "decode_note", "inert"]
