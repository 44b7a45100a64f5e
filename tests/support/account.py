"""Invented account exports with more in them than chats."""

from tests.support import claude
from tests.support.chatgpt import assistant, chat, export_zip, message, png, upload
from tests.support.reading import zipped

UUID = "0a1b2c3d-1111-4222-8333-444455556666"
PROJECT = {
    "uuid": UUID,
    "name": "Allotment",
    "description": "Plans for the plot.",
    "prompt_template": "Answer in haiku.",
    "created_at": "2026-05-01T09:00:00Z",
    "docs": [
        {"filename": "beds.md", "content": "# Beds\n\nLeeks go north."},
        {"filename": "lease.pdf", "content": "Rent is due in March, to ada@example.org"},
    ],
}
MEMORIES = {
    "account_uuid": UUID,
    "conversations_memory": "Keeps **bees**.",
    "project_memories": {UUID: "The soil is clay."},
    "memory_files": [{"path": "/profile.md", "content": "Lives by the quay."}],
}
SECRETS = ("haiku", "Leeks", "bees", "clay", "quay", "Allotment", "cello", "sister", "walnuts", "Toast")
TABLE = claude.chat(
    "Make a table",
    claude.said(
        claude.artifact(
            "create", title="ProductTable.jsx", type="application/vnd.ant.react", content="let rows = 1;\n"
        )
    ),
    "More rows",
    claude.said(claude.artifact("update", old_str="1", new_str="2")),
)


def claude_zip():
    other = claude.chat("Hi", "Hello", uuid="c2", name="Greeting")
    members = {"projects.json": [PROJECT], "memories.json": [MEMORIES], "users.json": [{"uuid": UUID}]}
    return zipped({"conversations.json": [TABLE, other], **members})


def primed(memory, **keys):
    """A ChatGPT conversation that begins with custom instructions and saved memories."""
    context = {"content_type": "user_editable_context", "user_profile": "I play the cello."}
    saved = {"content_type": "model_editable_context", "model_set_context": memory}
    return chat(
        message("user", content=context),
        message("assistant", content=saved),
        "Hi",
        assistant("Hello"),
        **keys,
    )


def chatgpt_zip(more=None):
    chats = [
        chat(upload("What is it?", "file-k1", "kite.png"), "A kite.", "Thanks", "Welcome.", id="a"),
        primed("Has a sister.", id="b", title="Greeting"),
    ]
    members = {
        "file-k1.dat": png(),
        "file-k2.dat": png(colour=(0, 90, 0)),
        "conversation_asset_file_names.json": {"file-k2.dat": "heron.png"},
        "conversation_summaries.json": [{"id": "m1", "content": "Dislikes walnuts."}],
        "textdocs/t1.json": {"id": "t1", "title": "Toast", "textdoc_type": "document", "content": "To Ada!"},
        "user.json": {"email": "ada@example.org"},
    }
    return export_zip(chats, members | (more or {}))
