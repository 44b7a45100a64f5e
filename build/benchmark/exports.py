"""Seeded ChatGPT exports of any size, with citations, branches, bulky metadata and pictures."""

import json
import struct
import uuid
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

from benchmark.prose import Prose

Json = dict[str, Any]
MB = 1_000_000


class Generator:
    def __init__(self) -> None:
        self._random = Random(7)
        self.prose = Prose(self._random)
        self.pictures: list[str] = []
        self._time = 1_700_000_000.0

    def conversations(self) -> Iterator[Json]:
        """About 23 kB of JSON each on average, a third of it chat text."""
        while True:
            self.prose.pick_script()
            yield self.conversation(min(60, 1 + int(self._random.expovariate(1 / 3.4))))

    def conversation(self, exchanges: int, answer: str = "") -> Json:
        self._time += self._random.uniform(600, 9000)
        began, id_ = self._time, self._id()
        mapping: Json = {}
        at = self._add(mapping, None, None)
        at = self._add(mapping, at, self._message("system", [""], is_visually_hidden_from_conversation=True))
        for _ in range(exchanges):
            at = self._add(mapping, at, self._prompt())
            if self._random.random() < 0.06:
                self._add(mapping, at, self._answer(self.prose.answer()))
            at = self._add(mapping, at, self._answer(answer or self.prose.answer()))
        return {
            "title": self.prose.words(2, 5).title(),
            "create_time": began,
            "update_time": self._time,
            "mapping": mapping,
            "moderation_results": [],
            "current_node": at,
            "plugin_ids": None,
            "conversation_id": id_,
            "conversation_template_id": None,
            "gizmo_id": None,
            "is_archived": False,
            "is_starred": self._random.random() < 0.02,
            "safe_urls": [],
            "default_model_slug": "auto",
            "id": id_,
        }

    def picture(self, side: int = 96) -> bytes:
        """A PNG of noise, which like a photograph does not compress."""

        def chunk(kind: bytes, data: bytes) -> bytes:
            return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

        rows = b"".join(b"\0" + self._random.randbytes(3 * side) for _ in range(side))
        header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0))
        return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows, 0)) + chunk(b"IEND", b"")

    def _id(self) -> str:
        return str(uuid.UUID(int=self._random.getrandbits(128), version=4))

    def _add(self, mapping: Json, parent: str | None, message: Json | None) -> str:
        id_: str = message["id"] if message else self._id()
        mapping[id_] = {"id": id_, "message": message, "parent": parent, "children": []}
        if parent:
            mapping[parent]["children"].append(id_)
        return id_

    def _message(self, role: str, parts: list[Any], **metadata: object) -> Json:
        self._time += self._random.uniform(2, 90)
        return {
            "id": self._id(),
            "author": {"role": role, "name": None, "metadata": {}},
            "create_time": self._time,
            "update_time": None,
            "content": {"content_type": "multimodal_text" if len(parts) > 1 else "text", "parts": parts},
            "status": "finished_successfully",
            "end_turn": role == "assistant" or None,
            "weight": 1.0,
            "metadata": {
                "request_id": self._id(),
                "message_source": None,
                "timestamp_": "absolute",
                **metadata,
            },
            "recipient": "all",
            "channel": None,
        }

    def _prompt(self) -> Json:
        text = f"{self.prose.words(6, 45).capitalize()}?"
        if self._random.random() > 0.01:
            return self._message("user", [text], serialization_metadata={"custom_symbol_offsets": []})
        id_, name = f"file-{self._random.getrandbits(88):022x}", f"photo{len(self.pictures)}.png"
        self.pictures.append(f"{id_}-{name}")
        size = {"width": 96, "height": 96}
        pointer = {"content_type": "image_asset_pointer", "asset_pointer": f"file-service://{id_}", **size}
        attachment = {"id": id_, "name": name, "mime_type": "image/png", "size": 27_812, **size}
        return self._message("user", [pointer, text], attachments=[attachment])

    def _answer(self, text: str) -> Json:
        references, results = [], []
        if self._random.random() < 0.15:
            results = [self._page() for _ in range(self._random.randint(8, 24))]
            for number, page in enumerate(results[: self._random.randint(1, 4)]):
                marker = f"\ue200cite\ue202turn0search{number}\ue201"
                text += f"\n\n{self.prose.sentence()} {marker}"
                span = {"start_idx": len(text) - len(marker), "end_idx": len(text)}
                references.append(
                    {"matched_text": marker, **span, "type": "grouped_webpages", "items": [page]}
                )
        return self._message(
            "assistant",
            [text],
            finish_details={"type": "stop", "stop_tokens": [200002]},
            is_complete=True,
            citations=[],
            content_references=references,
            search_result_groups=[{"type": "search_result_group", "entries": [page]} for page in results],
            model_slug=self._random.choice(["gpt-4o", "gpt-4o", "o3", "gpt-5"]),
            default_model_slug="auto",
            parent_id=self._id(),
        )

    def _page(self) -> Json:
        site = f"{self.prose.rare_word(self._random.randrange(500))}.example"
        url = f"https://{site}/{self._id()}?utm_source=chatgpt.com"
        return {
            "title": self.prose.words(4, 9),
            "url": url,
            "snippet": self.prose.words(15, 30),
            "attribution": site,
        }


def write_export(
    path: Path,
    generator: Generator,
    conversations: Iterator[Json],
    json_bytes: int = 1 << 62,
    zip_bytes: int = 0,
) -> None:
    """Stops at `json_bytes` of JSON, and fills up to `zip_bytes` with media that no message uses."""
    partial = path.with_suffix(".part")
    with zipfile.ZipFile(partial, "w") as archive:
        filler = generator.picture(1600) if zip_bytes else b""
        # The filler goes in front, so that the chats lie past the 4 GiB that plain ZIP offsets can reach.
        for number in range(zip_bytes // len(filler) if filler else 0):
            archive.writestr(f"file-unused{number}.dat", filler)
        info = zipfile.ZipInfo("conversations.json")
        info.compress_type = zipfile.ZIP_DEFLATED
        with archive.open(info, "w", force_zip64=bool(zip_bytes)) as member:
            written = 0
            for conversation in conversations:
                written += member.write(
                    (", " if written else "[").encode() + json.dumps(conversation).encode()
                )
                if written >= json_bytes:
                    break
            member.write(b"]")
        for name in generator.pictures:
            archive.writestr(name, generator.picture())
    partial.replace(path)


def _shuffled(conversations: Iterator[Json]) -> Iterator[Json]:
    """Real exports are not in date order. Each run of about 50 MB is shuffled as a whole."""
    random = Random(11)
    while run := list(islice(conversations, 2200)):
        random.shuffle(run)
        yield from run


def export_of(folder: Path, kind: str, amount: int) -> Path:
    """A cached export of `amount` "megabytes", "conversations", "messages" or "kilobytes" in one message.

    "giant" is that many megabytes of JSON in a ZIP six times as large.
    """
    path = folder / f"{kind}-{amount}.zip"
    if path.exists():
        return path
    folder.mkdir(parents=True, exist_ok=True)
    generator = Generator()
    if kind in ("megabytes", "giant"):
        filler = 6 * amount * MB if kind == "giant" else 0
        write_export(path, generator, _shuffled(generator.conversations()), amount * MB, filler)
    elif kind == "conversations":
        write_export(path, generator, islice(generator.conversations(), amount))
    elif kind == "messages":
        write_export(path, generator, iter([generator.conversation(amount // 2)]))
    else:
        answers, size = [], 0
        while size < amount * 1000:
            answers.append(generator.prose.answer())
            size += len(answers[-1])
        write_export(path, generator, iter([generator.conversation(1, "\n\n".join(answers))]))
    return path
