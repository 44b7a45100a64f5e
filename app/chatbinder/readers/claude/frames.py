"""Artifacts since late 2026, whose text is in another part of the export."""

from chatbinder.files import File, FileIndex
from chatbinder.model import Artifact, Gap, Notice
from chatbinder.readers.reader import Json
from chatbinder.readers.shared.fields import as_dict, as_str
from chatbinder.readers.shared.files import file_json, file_text

_DOWNLOAD = "frames-000.zip"


def frame(index: FileIndex, given: Json, made: Json) -> Artifact | Gap:
    """`given` is the call's input, and `made` its result's `structured_content`."""
    id_ = as_str(made.get("artifact_id"))
    files = index.under(id_)
    described = next((as_dict(file_json(file)) for file in files if file.name == "artifact.json"), {})
    title = as_str(described.get("title") or made.get("title") or given.get("title")) or "Artifact"
    file = next((file for file in files if file.name == "page.md"), None) or _version(files, made, described)
    text = file_text(file) if file else ""
    if not (file and text):
        return Gap(Notice("missing_file", f"{title} ({_DOWNLOAD})"))
    return Artifact(title, text, None if file.name == "page.md" else "html", f"frame:{id_}")


def _version(files: list[File], made: Json, described: Json) -> File | None:
    """The version that the call made, else the active one, else the last. The keys' names are not known."""
    pages = {file.name.removesuffix(".html"): file for file in files if file.name.endswith(".html")}
    named = [value for key, value in sorted(made.items()) if "version" in key.lower()]
    named += [value for key, value in sorted(described.items()) if "active" in key.lower()]
    for version in map(as_str, named):
        if file := pages.get(version) or pages.get(f"v{version}"):
            return file
    return pages[max(pages, key=lambda name: (len(name), name))] if pages else None
