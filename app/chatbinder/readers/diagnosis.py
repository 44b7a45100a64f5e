"""Why something that was dropped gave no conversation: the usual wrong files, each with its own remedy."""

import re

from chatbinder.files import FileIndex
from chatbinder.intake import kinds
from chatbinder.intake.csv_rows import header_of
from chatbinder.intake.unpack import Drop
from chatbinder.model import Problem
from chatbinder.patterns import regex
from chatbinder.readers.copilot import lost_column
from chatbinder.readers.records import Reading
from chatbinder.readers.registry import LAYOUT
from chatbinder.readers.shared.fields import as_dicts, as_list, as_str, dig
from chatbinder.readers.shared.files import base_name, file_json

_CLAUDE_PART = regex(
    r"(?:^|/)(projects|memories|frames|light_metadata|feedback|design_chats|claude_code_cloud)-\d{3}\b"
)
# The same parts, renamed: by a member that only they hold.
_CLAUDE_MEMBERS = {
    "projects": re.compile(r"/projects/[0-9a-f-]{36}\.json$"),
    "memories": re.compile(r"/memories/[0-9a-f-]{36}\.json$"),
    "frames": re.compile(r"/artifacts/[^/]+/artifact\.json$"),
    "light_metadata": re.compile(r"/login_history\.json$"),
    "feedback": re.compile(r"/reflections/[0-9a-f-]{36}\.json$"),
    "design_chats": re.compile(r"/design_chats/"),
    "claude_code_cloud": re.compile(r"/claude_code_cloud/"),
}
# One file of such a part, by a key that only it has.
_CLAUDE_KEYS = {"prompt_template": "projects", "conversations_memory": "memories"}
_PARTS_WITH_CHATS = ("design_chats", "claude_code_cloud")
_GEMS = regex(r"gemini_(?:gems|scheduled_actions)_data\.html$", re.I)
# Where browsers put a saved page's pictures, in several languages.
_PAGE_FOLDER = regex(r"[_-](?:files?|Dateien|fichiers|archivos|arquivos|dosyalar|bestanden|pliki)$")
_BYTES_OF_AN_EMPTY_SHELL = 100
_TAKEOUT_INDEX = "/archive_browser.html"
# Beside real chats, these are simply the rest of an export.
_COMPANIONS = ("claude_manifest", "claude_part", "side_file", "media_only", "takeout_index", "page_folder")
# Of a file that was only met in a folder, these say that it is something else.
_NOT_MEANT = ("not_transcripts", "page_no_chat")


def diagnose(drop: Drop, readings: list[Reading], readers: set[str]) -> list[Problem]:
    """The problem with a drop that gave nothing, or none if it belongs to chats that `readers` read."""
    if kinds.is_junk(drop.name) or (readings and all(reading.repeats for reading in readings)):
        code, detail = "side_file", ""
    else:
        code, detail = _cause(drop, readings)
    if code == "claude_part" and detail in _PARTS_WITH_CHATS and readers:
        return [Problem("unknown_chats", drop.name)]
    belongs = code in _COMPANIONS and readers
    if belongs or (code == "chat_html" and "chatgpt" in readers):
        return []
    return [Problem(code, drop.name, detail)]


def unread_chats(readings: list[Reading]) -> list[Problem]:
    """The files and parts of an export that are named for conversations, and that no reader knows."""
    unread = (each for each in readings if each.sketch and not (each.is_empty_list or is_empty_shell(each)))
    paths = [reading.candidate.file.path for reading in unread]
    places = (LAYOUT.unread_part(path) or LAYOUT.chats(path) for path in paths)
    return [Problem("unknown_chats", place) for place in dict.fromkeys(places) if place]


def is_empty_shell(reading: Reading) -> bool:
    """Such as {"chats": []}, where an export keeps conversations."""
    file = reading.candidate.file
    return file.size <= _BYTES_OF_AN_EMPTY_SHELL and bool(
        LAYOUT.chats(file.path) or LAYOUT.unread_part(file.path)
    )


def unread_pages(readings: list[Reading]) -> list[Problem]:
    """The saved chats of a folder that could not be read."""
    return [each.refusal for each in readings if each.refusal and each.refusal.code not in _NOT_MEANT]


def may_be_document(reading: Reading) -> bool:
    """Whether a file with no reader is none of the known parts of an export either."""
    path = reading.candidate.file.path
    is_known = _is_companion(path) or _GEMS.search(path) or f"/{path}".endswith(_TAKEOUT_INDEX)
    return reading.candidate.kind != "empty" and not (is_known or _wrong_file(reading))


def missing_parts(index: FileIndex) -> list[Problem]:
    """The files of conversations that a ChatGPT export's manifest lists, and that no drop has brought."""
    problems = []
    for manifest in index.named("export_manifest.json"):
        listed = [as_str(entry.get("path")) for entry in as_dicts(dig(file_json(manifest), "export_files"))]
        listed += map(
            as_str, as_list(dig(file_json(manifest), "logical_files", "conversations.json", "files"))
        )
        names = dict.fromkeys(filter(kinds.is_chat_list, map(base_name, listed)))
        if absent := [name for name in names if not index.named(name)]:
            problems.append(Problem("missing_part", manifest.path, ", ".join(absent), incomplete=True))
    return problems


def _cause(drop: Drop, readings: list[Reading]) -> tuple[str, str]:
    paths = [reading.candidate.file.path for reading in readings] + drop.others
    if part := _claude_part(drop.name, paths):
        return "claude_part", part
    if any(map(is_main, readings)):
        return "no_conversations", ""
    for reading in readings:
        if cause := _wrong_file(reading):
            return cause
    if any(map(_GEMS.search, paths)):
        return "takeout_gems", ""
    if not paths or (len(paths) == len(readings) == 1 and readings[0].candidate.kind == "empty"):
        return "empty", ""
    if any(path.endswith(_TAKEOUT_INDEX) for path in paths) and len(paths) == 1:
        return "takeout_index", ""
    if _PAGE_FOLDER.search(drop.name):
        return "page_folder", ""
    for reading in readings:
        if refusal := reading.refusal:
            is_plain = reading.candidate.picked or refusal.code not in _NOT_MEANT
            return (refusal.code, refusal.detail) if is_plain else ("not_transcripts", "")
    rest = [path for path in paths if not _is_companion(path)]
    if not rest:
        return "side_file", ""
    is_archive = paths != [drop.name]
    if all(_is_media(path, is_archive) for path in rest):
        return ("media_only" if is_archive or not rest[0].lower().endswith(".pdf") else "not_export"), ""
    return "not_export", ""


def _is_companion(path: str) -> bool:
    return LAYOUT.is_side_file(path) or bool(LAYOUT.private(path))


def _is_media(path: str, in_archive: bool) -> bool:
    return kinds.is_media(path) or bool(LAYOUT.upload(path)) or (in_archive and kinds.is_document(path))


def is_main(reading: Reading) -> bool:
    """Whether it is a file of chats, or an empty list that would have held them."""
    if reading.reader:
        return not reading.reader.private
    return reading.is_empty_list and not _is_companion(reading.candidate.file.path)


def _claude_part(name: str, paths: list[str]) -> str:
    if any(kinds.is_chat_list(path.rpartition("/")[2]) for path in paths):
        return ""
    if named := _CLAUDE_PART.search(name):
        return named[1]
    return next((part for part, member in _CLAUDE_MEMBERS.items() if any(map(member.search, paths))), "")


def _wrong_file(reading: Reading) -> tuple[str, str] | None:
    sketch, file = reading.sketch, reading.candidate.file
    if "data_files" in sketch:
        return "claude_manifest", ""
    if keys := sorted(sketch.keys() & _CLAUDE_KEYS):
        return "claude_part", _CLAUDE_KEYS[keys[0]]
    if sketch.get("header") and ("card" in sketch or "time" in sketch):
        return "other_activity", sketch["header"]
    if sketch.keys() >= {"session_id", "ts", "text"} or sketch.get("type") == "thread.started":
        return "codex_history", ""
    if reading.candidate.kind == "text" and (names := header_of(file, lambda row: bool(lost_column(row)))):
        return "missing_column", lost_column(dict.fromkeys(names))
    return ("chat_html", "") if reading.kind == "viewer" else None
