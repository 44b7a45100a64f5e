"""Invented Claude conversations."""

NO_PARENT = "00000000-0000-4000-8000-000000000000"


def text(words, *citations):
    return {"type": "text", "text": words, "citations": list(citations)}


def citation(end, url="https://example.org/k"):
    return {"start_index": 0, "end_index": end, "details": {"type": "web_search_citation", "url": url}}


def use(name, given, **keys):
    return {"type": "tool_use", "name": name, "input": given, **keys}


def result(*items, **keys):
    return {"type": "tool_result", "name": "", "content": list(items), "is_error": False, **keys}


def artifact(command, **given):
    return use("artifacts", {"command": command, "id": "pack", **given})


def said(*blocks, **keys):
    return {"content": [text(block) if isinstance(block, str) else block for block in blocks], **keys}


def chat(*messages, linked=True, **keys):
    """Messages "m1", "m2" and so on, a second apart, alternating from the person."""
    items = [
        {
            "uuid": f"m{number}",
            "sender": "human" if number % 2 else "assistant",
            "created_at": f"2026-06-01T10:00:{number:02}.000000Z",
            **({"parent_message_uuid": f"m{number - 1}" if number > 1 else NO_PARENT} if linked else {}),
            **(said(message) if isinstance(message, str) else message),
        }
        for number, message in enumerate(messages, 1)
    ]
    return {
        "uuid": "c1",
        "name": "Kite knots",
        "created_at": "2026-06-01T10:00:00Z",
        "chat_messages": items,
        **keys,
    }
