"""What the person attached. The export has the text of some files, and the bytes of none."""

from chatbinder.model import Attachment, Image
from chatbinder.patterns import regex
from chatbinder.readers.reader import Json
from chatbinder.readers.shared.fields import as_dicts, as_size, as_str, dig
from chatbinder.readers.shared.files import file_part, type_from_name

_PASTE = regex(r"(?:paste(?:-\d+)?\.txt)?")


def uploads(message: Json, blocks: list[Json]) -> list[Image | Attachment]:
    """Each file once, though it may be among `attachments`, `files`, `files_v2` and the blocks."""
    files = as_dicts(message.get("files")) or as_dicts(message.get("files_v2"))
    repeats = [block for block in blocks if block.get("type") in ("document", "image")]
    if not (files or repeats or message.get("attachments")):
        return []
    parts: list[Image | Attachment] = [_extracted(entry) for entry in as_dicts(message.get("attachments"))]
    names = {part.name for part in parts}
    ids: set[str] = set()
    for number, entry in enumerate([*files, *repeats]):
        name = as_str(entry.get("file_name") or entry.get("title"))
        id_ = as_str(entry.get("file_uuid") or dig(entry, "source", "file_uuid"))
        if not (id_ in ids or (name in names and (name or number < len(files)))):
            is_picture = "image" in (entry.get("file_kind"), entry.get("type"))
            unnamed, media_type = ("image", "image/png") if is_picture else ("file", "")
            parts.append(file_part(name or unnamed, None, media_type))
        ids |= {id_} - {""}
        # Two pasted pictures often share a name, so only a block repeats a file by name.
        if number == len(files) - 1:
            names |= {part.name for part in parts}
    return parts


def _extracted(entry: Json) -> Attachment:
    name, kind = as_str(entry.get("file_name")).strip(), as_str(entry.get("file_type"))
    text = as_str(entry.get("extracted_content"))
    media_type = kind if "/" in kind else type_from_name(kind) or type_from_name(name)
    pasted = bool(text.strip() and _PASTE.fullmatch(name))
    return Attachment(
        name if pasted else name or "file", media_type, as_size(entry.get("file_size")), None, text, pasted
    )
