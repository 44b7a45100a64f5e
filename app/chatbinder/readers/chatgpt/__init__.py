"""ChatGPT's account export, from 2023 to the slim shape of 2026."""

from chatbinder.intake.layout import Places
from chatbinder.readers.chatgpt import private
from chatbinder.readers.chatgpt.conversation import read
from chatbinder.readers.chatgpt.files import listed_name
from chatbinder.readers.chatgpt.viewer import embedded_list
from chatbinder.readers.reader import Json, Reader
from chatbinder.readers.shared.fields import as_dict, dig

_PLACES = Places(
    uploads=r"""
        file[-_](?:(?=[a-z]*[A-Z0-9])[A-Za-z0-9]{20,}[^/]*|[^/]*\.dat)$
      | dalle-generations/ | Files__[^/]*-files-\d+[^/]*/""",
    uploads_beside_chats=r"file[-_][^/]*$",
    tables=r"(?:conversation_asset_file_names | export_manifest | library_files)\.json$",
    account=r"""
        (?: user | user_settings | message_feedback | model_comparisons | ads | sora | shopping
          | (?:shared|sectioned)_conversations )\.json$
      | THIRD_PARTY_NOTICES\.txt$""",
    chats=r"(?:codex|group_chats)\.json$",
)


def _recognises(value: Json) -> bool:
    if "mapping" not in value:
        return "current_node" in value
    if "current_node" in value or "create_time" in value:
        return True
    # DeepSeek has a mapping too, but its messages have no author.
    return any(dig(node, "message", "author") for node in as_dict(value["mapping"]).values())


READER = Reader(
    "chatgpt",
    _recognises,
    read,
    wrapper="conversations",
    places=_PLACES,
    repeated_as="viewer",
    json_in_viewer=embedded_list,
    name_of=listed_name,
)
PRIVATE = Reader(
    "chatgpt-private",
    lambda value: "textdoc_type" in value,
    private.read,
    places=Places(private=r"conversation_summaries\.json$ | textdocs/[^/]+$"),
    private=True,
    record_in=private.record_in,
)
