"""From dropped files to records."""

import json
import zipfile
from collections.abc import Iterable, Iterator
from functools import partial

from chatbinder.intake.pool import Pool
from chatbinder.intake.shelf import Shelf
from chatbinder.model import File, Problem, Progress
from chatbinder.readers.reader import Found, Json, Origin
from chatbinder.readers.registry import READERS


def decode_record(raw: bytes) -> Json:
    record: Json = json.loads(raw)
    return record


def _values(data: bytes) -> list[Json]:
    if data.startswith(b"window."):
        data = data.partition(b"=")[2]
    try:
        top = json.loads(data)
    except ValueError:
        top = []
        for line in data.split(b"\n"):
            try:
                top.append(json.loads(line))
            except ValueError:
                continue
    if isinstance(top, dict):
        for reader in READERS:
            inner = top.get(reader.wrapper or "")
            items = inner if isinstance(inner, list) else [inner]
            if any(isinstance(item, dict) and reader.recognises(item) for item in items):
                top = items
                break
    return [item for item in (top if isinstance(top, list) else [top]) if isinstance(item, dict)]


def scan(files: Iterable[File], pool: Pool, shelf: Shelf) -> Iterator[Found | Problem | Progress]:
    members: list[File] = []
    for file in files:
        if file.read(4) != b"PK\3\4":
            members.append(file)
            continue
        archive = zipfile.ZipFile(file.open())
        for info in archive.infolist():
            members.append(File(f"{file.path}/{info.filename}", info.file_size, partial(archive.open, info)))
    for member in members:
        pool.add(member)
    found = False
    for done, member in enumerate(members, 1):
        values = _values(member.read())
        reader = next((r for v in values for r in READERS if r.syntax == "json" and r.recognises(v)), None)
        if reader:
            for record in reader.group(iter(values), Origin(member.path, pool)) if reader.group else values:
                found = True
                yield Found(reader, member.path, record, json.dumps(record).encode())
        yield Progress(done, len(members))
    if not found:
        yield Problem("not_export", members[0].path if members else "")
