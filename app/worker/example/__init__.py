"""The example: invented conversations, packed as ChatGPT and Claude would export them."""

import io
import tomllib
import zipfile
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

Table = dict[str, Any]

_FOLDER = Path(__file__).parent
_SECONDS_A_MESSAGE = 75


def example_export(copies: int = 1) -> bytes:
    chats = tomllib.loads((_FOLDER / "conversations.toml").read_text("utf-8"))["chat"] * copies
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for platform, pack in {"chatgpt": _chatgpt, "claude": _claude}.items():
            packed = [
                pack(f"example-{n}", chat) for n, chat in enumerate(chats) if chat["platform"] == platform
            ]
            archive.writestr(f"{platform}/conversations.json", msgspec.json.encode(packed))
        for picture in sorted(_FOLDER.glob("*.png")):
            archive.writestr(f"chatgpt/file-{picture.stem}.dat", picture.read_bytes())
    return buffer.getvalue()


def _chatgpt(id_: str, chat: Table) -> Table:
    start = chat["date"].timestamp()
    mapping: Table = {"root": {"id": "root", "message": None, "parent": None}}

    def add(parent: str, message: Table) -> str:
        key = f"{id_}-{len(mapping)}"
        time = start + _SECONDS_A_MESSAGE * (len(mapping) - 1)
        mapping[key] = {"id": key, "parent": parent, "message": {"id": key, "create_time": time, **message}}
        return key

    leaf = "root"
    for turn in chat["turn"]:
        for earlier in turn.get("earlier", ()):
            add(
                leaf,
                _node("assistant", {"content_type": "text", "parts": [earlier]}, model_slug=chat["model"]),
            )
        for message in _chatgpt_nodes(turn, chat["model"]):
            leaf = add(leaf, message)
    facts = {"title": chat["title"], "create_time": start, "is_starred": chat.get("starred", False)}
    return {"id": id_, **facts, "mapping": mapping, "current_node": leaf}


def _node(role: str, content: Table, **metadata: object) -> Table:
    return {"author": {"role": role}, "content": content, "recipient": "all", "metadata": metadata}


def _chatgpt_nodes(turn: Table, model: str) -> Iterator[Table]:
    if "thinking" in turn:
        yield _node("assistant", {"content_type": "thoughts", "thoughts": [{"content": turn["thinking"]}]})
    if "python" in turn:
        yield _node("assistant", {"content_type": "code", "text": turn["python"]}) | {"recipient": "python"}
        output = _node("tool", {"content_type": "execution_output", "text": turn["output"]})
        yield output | {"author": {"role": "tool", "name": "python"}}
    if "picture" in turn:
        name = turn["picture"]
        file_id = f"file-{Path(name).stem}"
        pointer = {"content_type": "image_asset_pointer", "asset_pointer": f"file-service://{file_id}"}
        content = {"content_type": "multimodal_text", "parts": [pointer, turn["user"]]}
        yield _node("user", content, attachments=[{"id": file_id, "name": name, "mime_type": "image/png"}])
    elif "user" in turn:
        yield _node("user", {"content_type": "text", "parts": [turn["user"]]})
    else:
        yield _node("assistant", {"content_type": "text", "parts": [turn["assistant"]]}, model_slug=model)


def _claude(id_: str, chat: Table) -> Table:
    def stamp(number: int) -> str:
        return datetime.fromtimestamp(chat["date"].timestamp() + _SECONDS_A_MESSAGE * number, UTC).isoformat()

    def message(number: int, turn: Table) -> Table:
        thinking = [{"type": "thinking", "thinking": turn["thinking"]}] if "thinking" in turn else []
        text = {"type": "text", "text": turn.get("user") or turn["assistant"]}
        sender = "human" if "user" in turn else "assistant"
        return {
            "uuid": f"{id_}-{number}",
            "sender": sender,
            "created_at": stamp(number),
            "content": [*thinking, text],
        }

    messages = [message(number, turn) for number, turn in enumerate(chat["turn"])]
    return {"uuid": id_, "name": chat["title"], "created_at": stamp(0), "chat_messages": messages}
