"""Invented ChatGPT conversations and export ZIPs.

chat("Which knot?", "A lark's head.", title="Kite knots")     # one branch; strings alternate from the user
chat("Hi", fork(["First try"], ["Second try"]))                # the last branch is the one that was shown
chat(upload("What is this?", "file-k1", "kite.png"), cited("Kites need wind.", "https://example.org/k"))
export_zip([chat(...)], {"file-k1.dat": png()})                # bytes
example_zip()                                                  # branches, pictures and citations
"""

import io
import json
import struct
import zipfile
import zlib
from itertools import count

# 2025-06-15 15:06:40 UTC
START = 1_750_000_000


def marker(kind, *arguments):
    return "\ue200" + "\ue202".join([kind, *arguments]) + "\ue201"


def message(role, *parts, content=None, name=None, recipient="all", **metadata):
    content_type = "text" if all(isinstance(part, str) for part in parts) else "multimodal_text"
    return {
        "author": {"role": role, "name": name},
        "content": content or {"content_type": content_type, "parts": list(parts)},
        "status": "finished_successfully",
        "weight": 1.0,
        "recipient": recipient,
        "metadata": metadata,
    }


def user(*parts, **details):
    return message("user", *parts, **details)


def assistant(*parts, **details):
    return message("assistant", *parts, **{"model_slug": "gpt-4o", **details})


def tool(name, *parts, **details):
    return message("tool", *parts, name=name, **details)


def pointer(file_id, **details):
    return {"content_type": "image_asset_pointer", "asset_pointer": f"file-service://{file_id}", **details}


def upload(text, file_id, name, media_type="image/png"):
    """A prompt with a file. Put its bytes in the ZIP as `<file_id>.dat`."""
    picture = [pointer(file_id)] if media_type.startswith("image/") else []
    return user(
        *picture, text, attachments=[{"id": file_id, "name": name, "mime_type": media_type, "size": 75}]
    )


def cited(text, url, title="A page about kites"):
    """An answer that ends with a citation."""
    cite = marker("cite", "turn0search0")
    reference = {"type": "grouped_webpages", "matched_text": cite, "items": [{"title": title, "url": url}]}
    return assistant(f"{text} {cite}", content_references=[reference])


def fork(*branches):
    """Versions of the rest of a conversation, oldest first. Each is a list of messages."""
    return tuple(branches)


def chat(*said, title="Kite knots", id="c1", start=START, **keys):
    """A conversation whose nodes are "m1", "m2" and so on, ten seconds apart."""
    mapping = {"root": {"id": "root", "message": None, "parent": None, "children": []}}
    numbers = count(1)

    def add(items, parent, role):
        for item in items:
            if isinstance(item, tuple):
                return [add(branch, parent, role) for branch in item][-1]
            body = {"user": user, "assistant": assistant}[role](item) if isinstance(item, str) else item
            number = next(numbers)
            key = f"m{number}"
            body = {"id": key, "create_time": start + 10.0 * number, **body}
            mapping[key] = {"id": key, "message": body, "parent": parent, "children": []}
            mapping[parent]["children"].append(key)
            parent, role = key, "assistant" if body["author"]["role"] == "user" else "user"
        return parent

    current = add(said, "root", "user")
    times = {"create_time": float(start), "update_time": start + 10.0 * len(mapping)}
    return {
        "title": title,
        **times,
        "mapping": mapping,
        "current_node": current,
        "conversation_id": id,
        **keys,
    }


def png(width=48, height=32, colour=(200, 80, 40)):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    rows = chunk(b"IDAT", zlib.compress((b"\0" + bytes(colour) * width) * height))
    return b"\x89PNG\r\n\x1a\n" + header + rows + chunk(b"IEND", b"")


def export_zip(conversations, members=None):
    """An account export. Other `members` are bytes, or values to be written as JSON."""
    contents = {"conversations.json": conversations, "user.json": {"email": "owner@example.org"}}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in (contents | (members or {})).items():
            # Undated, so that the same content has the same checksum a second later.
            content = data if isinstance(data, bytes) else json.dumps(data)
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def example_chats():
    """Three conversations: "Kite knots" branches, "Harbour sketch" has pictures, "Wind speeds" cites."""
    drawn = tool("dalle.text2im", pointer("file-drawn", metadata={"dalle": {"prompt": "A harbour at dawn"}}))
    return [
        chat("Which knot holds a kite line?", fork(["Try a granny knot."], ["Use a **lark's head**."])),
        chat(
            upload("Redraw this sketch.", "file-sketch", "sketch.png"),
            assistant('{"prompt": "A harbour at dawn"}', recipient="dalle.text2im"),
            drawn,
            assistant("Here is the harbour."),
            title="Harbour sketch",
            id="c2",
            start=START + 86_400,
        ),
        chat(
            "How much wind does a kite need?",
            cited("About 10 km/h is enough.", "https://example.org/wind?utm_source=chatgpt.com"),
            title="Wind speeds",
            id="c3",
            start=START + 2 * 86_400,
        ),
    ]


def example_zip():
    pictures = {"file-sketch-sketch.png": png(), "file-drawn.dat": png(colour=(40, 90, 200))}
    return export_zip(example_chats(), pictures)
