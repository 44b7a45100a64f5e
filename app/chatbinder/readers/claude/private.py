"""Projects and memories."""

from chatbinder.files import FileIndex
from chatbinder.model import Artifact, Conversation, Gap, Notice, Text
from chatbinder.readers.reader import Json, Origin
from chatbinder.readers.shared.fields import as_dict, as_dicts, as_str, dig
from chatbinder.readers.shared.files import file_json
from chatbinder.readers.shared.parts import text_parts
from chatbinder.readers.shared.private import document, private_part
from chatbinder.readers.shared.times import parse_time

_MEMORIES = ("conversations_memory", "project_memories", "memory_files")


def recognises(value: Json) -> bool:
    if "uuid" in value and ("prompt_template" in value or "docs" in value):
        return any(map(value.get, ("name", "prompt_template", "docs")))
    return any(map(value.get, _MEMORIES))


def read(record: Json, origin: Origin) -> Conversation:
    return _memories(record, origin.index) if record.keys() & _MEMORIES else _project(record)


def projects(index: FileIndex) -> dict[str, Json]:
    """Names and instructions by id: from one array until May 2026, and a file for each project since."""
    found = [project for file in index.named("projects.json") for project in as_dicts(file_json(file))]
    found += [as_dict(file_json(file)) for file in index.under("projects") if file.name.endswith(".json")]
    kept = ("name", "prompt_template")
    return {as_str(project.get("uuid")): {key: project.get(key) for key in kept} for project in found}


def _project(record: Json) -> Conversation:
    id_, name = as_str(record.get("uuid")), as_str(record.get("name")).strip()
    parts = text_parts(as_str(record.get("description")).strip())
    if instructions := as_str(record.get("prompt_template")).strip():
        parts.append(Artifact("Instructions", instructions))
    documents = as_dicts(record.get("docs"))
    for each in documents:
        title, text = as_str(each.get("filename")) or "Document", as_str(each.get("content"))
        parts.append(document(title, text) if text.strip() else Gap(Notice("missing_file", title)))
    times = [record.get("updated_at"), *(each.get("created_at") for each in documents)]
    project = private_part(
        "claude",
        "project",
        id_,
        name or "Project",
        parts or [Text(name or id_ or "Project")],
        created=parse_time(record.get("created_at")),
        updated=max(filter(None, map(parse_time, times)), default=None),
    )
    project.project = name
    return project


def _memories(record: Json, index: FileIndex) -> Conversation:
    parts = text_parts(as_str(record.get("conversations_memory")).strip())
    for id_, memory in sorted(as_dict(record.get("project_memories")).items()):
        if text := as_str(memory).strip():
            parts.append(Artifact(as_str(dig(index.derived(projects), id_, "name")) or id_, text))
    files = as_dicts(record.get("memory_files"))
    parts += [document(as_str(file.get("path")).lstrip("/"), as_str(file.get("content"))) for file in files]
    updated = max(filter(None, (parse_time(file.get("updated_at")) for file in files)), default=None)
    parts = parts or [Gap(Notice("unknown_content"))]
    id_ = as_str(record.get("account_uuid"))
    return private_part("claude", "memory", id_, "Memories", parts, updated=updated)
