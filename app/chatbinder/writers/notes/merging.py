"""Adding to a note that the person may have edited. Their text is only ever added to, at its end."""

import hashlib
import json
import re
from collections.abc import Mapping
from contextlib import suppress

from chatbinder.patterns import regex
from chatbinder.transcript.redaction import PLACEHOLDER
from chatbinder.writers.notes.note import MARK_LENGTH, MARKS, Note, Section, marks_value

_FRONT = regex(r"\ufeff?\s*?---[ \t]*\r?\n(.*?)^(?:---|\.\.\.)[ \t]*\r?$", re.DOTALL | re.MULTILINE)
# A name at the margin, and its value with the indented lines or list items that follow.
_PROPERTY = regex(r"""^["']?([\w-]+)["']?[ \t]*:([^\r\n]*(?:\r?\n(?:[ \t]|- )[^\r\n]*)*)""", re.MULTILINE)
_SCALAR = regex(
    r"""\s*(?:[>|][-+]?\s+)?  # the sign of a block
    (?: ("(?:[^"\\]|\\.)*") | '([^']*)' | (.*?)(?:\s\#.*)?\s*$ )  # quoted, or bare up to a comment""",
    re.DOTALL | re.VERBOSE,
)
_MARKS_VALUE = regex(r"(\w+)-(\d{1,12})")
# These follow the conversation for as long as the person leaves them as they were written.
_KEPT_TRUE = ("updated", "models", "project", "tags")
_WORD = regex(r"[^\W_]+")


def properties_in(text: str) -> dict[str, str]:
    """The plain values in its front matter, however an editor has quoted them."""
    front = _FRONT.match(text)
    return {found[1]: _scalar(found[2]) for found in _PROPERTY.finditer(front[1] if front else "")}


def marks_in(value: str) -> tuple[list[str], int]:
    if not (found := _MARKS_VALUE.fullmatch(value)):
        return [], 0
    return [found[1][at : at + MARK_LENGTH] for at in range(0, len(found[1]), MARK_LENGTH)], int(found[2])


def as_written(note: Note) -> dict[str, str]:
    """What the next `merged` needs to know of this export. It holds no text."""
    gists = {name: _gist(note.properties[name]) for name in _KEPT_TRUE if name in note.properties}
    return gists | {MARKS: note.marks}


def merged(text: str, note: Note, written: Mapping[str, str]) -> str:
    """`text` with the turns that it has not been given yet."""
    own = properties_in(text).get(MARKS, "")
    marks, length = marks_in(own if _MARKS_VALUE.fullmatch(own) else written.get(MARKS, ""))
    known = set(marks)
    fresh = [section for section in note.sections if section.mark not in known]
    blocks = []
    if len(fresh) == len(note.sections):
        blocks = _blocks(_absent(fresh, text))
    else:
        last = next((section for section in note.sections if section.mark == marks[-1]), None)
        if last and last.length > length:
            words = _words(text)
            rest = [block for block in last.blocks[1:] if not _is_among(block, words)]
            blocks, length = [last.blocks[0], *rest] if rest else [], last.length
        blocks += [note.branch_label] * bool(fresh and not last) + _blocks(fresh)
    if not (fresh or blocks):
        return text
    value = marks_value([*marks, *(section.mark for section in fresh)], fresh[-1].length if fresh else length)
    newline = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
    text = _with_properties(text, note, written, value, newline, add_all=not marks)
    if not blocks:
        return text
    gap = "" if text.endswith(newline * 2) else "\n" if text.endswith("\n") else "\n\n"
    return text + (gap + "\n\n".join(blocks) + "\n").replace("\n", newline)


def _blocks(sections: list[Section]) -> list[str]:
    return [block for section in sections for block in section.blocks]


def _absent(sections: list[Section], text: str) -> list[Section]:
    """For a file without marks, such as a plain transcript: the turns whose words it does not have."""
    words, at, absent = _words(text), 0, []
    for section in sections:
        said = _words(" ".join(section.blocks[1:]))
        if (found := words.find(said, at)) < 0:
            absent.append(section)
        else:
            at = found + len(said) - 1
    return absent


def _is_among(block: str, words: str) -> bool:
    """Redacting one more word makes a turn longer, too, and adds nothing to it."""
    return all(said.isspace() or said in words for said in map(_words, PLACEHOLDER.split(block)))


def _words(text: str) -> str:
    return f" {' '.join(_WORD.findall(text))} "


def _with_properties(
    text: str, note: Note, written: Mapping[str, str], marks: str, newline: str, add_all: bool
) -> str:
    if not _FRONT.match(text):
        bom = "\ufeff" * text.startswith("\ufeff")
        text = f"{bom}---{newline}---{newline}{newline}{text.removeprefix(bom)}"
    start, end = front.span(1) if (front := _FRONT.match(text)) else (0, 0)
    missing = {name: value for name, value in note.properties.items() if add_all or name == "id"}
    missing[MARKS] = f'"{marks}"'

    def renewed(found: re.Match[str]) -> str:
        name, value = found.groups()
        missing.pop(name, None)
        if name == MARKS:
            return f'{MARKS}: "{marks}"'
        is_ours = name in _KEPT_TRUE and written.get(name) == _gist(value)
        if is_ours and name in note.properties and _gist(note.properties[name]) != written[name]:
            return f"{name}: {note.properties[name]}"
        return found[0]

    lines = _PROPERTY.sub(renewed, text[start:end])
    added = "".join(f"{name}: {value}{newline}" for name, value in missing.items())
    return text[:start] + lines + added + text[end:]


def _gist(value: str) -> str:
    """The same for a value that an editor has only quoted or laid out anew."""
    bare = re.sub(r"""\n\s*- |[\s"'\[\],]""", "", value)
    return hashlib.blake2s(bare.encode(errors="replace"), digest_size=6).hexdigest()


def _scalar(value: str) -> str:
    found = _SCALAR.match(value)
    if found and found[1]:
        with suppress(ValueError):
            return str(json.loads(found[1]))
    return (found[1] or found[2] or found[3] or "") if found else ""
