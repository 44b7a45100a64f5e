"""Uploads, generated pictures and voice clips: from a pointer to the file in the export."""

from collections import defaultdict
from dataclasses import dataclass, field

from chatbinder.files import File, FileIndex
from chatbinder.model import Attachment, Image
from chatbinder.patterns import regex
from chatbinder.readers.reader import Json
from chatbinder.readers.shared.fields import as_dict, as_dicts, as_size, as_str, dig
from chatbinder.readers.shared.files import base_name, file_json, file_part, file_text, file_with_id

# What stands in a file's name when nobody named it.
_MACHINE_NAME = regex(r"(?:sanitized|file[-_][0-9A-Za-z]{20,}.*?|[0-9a-f-]{36})?(\.\w{1,5})?")


@dataclass(slots=True)
class Catalogue:
    """The side tables of exports since May 2026."""

    names: dict[str, str] = field(default_factory=dict)
    by_id: dict[str, Json] = field(default_factory=dict)
    by_thread: defaultdict[str, list[Json]] = field(default_factory=lambda: defaultdict(list))
    by_message: defaultdict[str, list[Json]] = field(default_factory=lambda: defaultdict(list))


def _catalogue(index: FileIndex) -> Catalogue:
    catalogue = Catalogue()
    for file in index.named("conversation_asset_file_names.json"):
        for member, name in as_dict(file_json(file)).items():
            catalogue.names[member.rpartition("/")[2].removesuffix(".dat")] = as_str(name)
    for file in index.named("library_files.json"):
        for entry in as_dicts(file_json(file)):
            catalogue.by_id[as_str(entry.get("file_id"))] = entry
    catalogue.by_id.pop("", None)
    for entry in catalogue.by_id.values():
        if thread := as_str(entry.get("origination_thread_id")):
            catalogue.by_thread[thread].append(entry)
        elif message := as_str(entry.get("origination_message_id")):
            catalogue.by_message[message].append(entry)
    return catalogue


def listed_name(file: File, index: FileIndex) -> str:
    catalogue, id_ = index.derived(_catalogue), file.name.removesuffix(".dat")
    return base_name(catalogue.names.get(id_) or as_str(dig(catalogue.by_id, id_, "file_name")))


def pointer_id(pointer: object) -> str:
    """The file id in "file-service://file-…" or "sediment://file_…"."""
    return as_str(pointer).rpartition("://")[2].partition("?")[0]


class Files:
    """The files of one conversation."""

    def __init__(self, index: FileIndex, thread: str) -> None:
        self.catalogue = index.derived(_catalogue)
        self.in_library = self.catalogue.by_thread.get(thread, [])
        # The ids that some message shows, and which the library therefore need not add.
        self.shown: set[str] = set()
        self._index = index
        self._library_ids = {as_str(e.get("file_name")): as_str(e["file_id"]) for e in self.in_library}

    def find(self, file_id: str) -> File | None:
        return file_with_id(self._index, file_id)

    def part(
        self, file_id: str, described: Json, unnamed: str = "file", media_type: str = "", alt: str = ""
    ) -> Image | Attachment:
        """`described` is the file's entry among the message's attachments, if it has one."""
        self.shown.add(file_id)
        file = self.find(file_id) or self.find(as_str(described.get("file_id")))
        entry = self.catalogue.by_id.get(file_id, {})
        name = as_str(described.get("name")) or self._name(file_id, file, entry, unnamed)
        declared = as_str(described.get("mime_type") or described.get("mimeType") or entry.get("mime_type"))
        size = as_size(described.get("size") or entry.get("file_size_bytes"))
        if described.get("is_big_paste") and file and (text := file_text(file)):
            return Attachment(name, "text/plain", file.size, text=text, pasted=True)
        return file_part(name, file, declared or media_type, size, alt)

    def picture(self, pointer: Json, described: Json, caption: str = "") -> Image | Attachment:
        prompt = as_str(dig(pointer, "metadata", "dalle", "prompt"))
        file_id = pointer_id(pointer.get("asset_pointer"))
        return self.part(file_id, described, caption or "image", "image/png", caption or prompt)

    def from_sandbox(self, path: str) -> Image | Attachment:
        """A file that the assistant made and linked to. Since 2026 the library may hold it."""
        name = path.rpartition("/")[2]
        return self.part(self._library_ids.get(name, ""), {"name": name})

    def _name(self, file_id: str, file: File | None, entry: Json, unnamed: str) -> str:
        stored = file.name[len(file_id) :].removeprefix("-").removesuffix(".dat") if file else ""
        ending = ""
        for path in (self.catalogue.names.get(file_id, ""), as_str(entry.get("file_name")), stored):
            name = path.rpartition("/")[2]
            machine_made = _MACHINE_NAME.fullmatch(name)
            if not machine_made:
                return name
            ending = ending or machine_made[1] or ""
        return unnamed + ending
