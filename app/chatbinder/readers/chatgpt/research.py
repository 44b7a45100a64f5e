"""Deep research since 2026: the report is a message inside the saved state of a widget."""

from chatbinder.readers.chatgpt.nodes import text_of
from chatbinder.readers.reader import Json
from chatbinder.readers.shared.fields import as_dict, dig, embedded_json

STATE_IN_TEXT = "The latest state of the widget is:"


def report_in(content: Json, metadata: Json) -> Json:
    """The report's own message, or nothing."""
    sdk = metadata.get("chatgpt_sdk")
    text = text_of(content)
    if not (sdk or "tool_response_metadata" in metadata or text.startswith(STATE_IN_TEXT)):
        return {}
    states = (
        dig(sdk, "widget_state"),
        dig(sdk, "tool_response_metadata", "venus_widget_state"),
        dig(metadata, "tool_response_metadata", "venus_widget_state"),
        text.removeprefix(STATE_IN_TEXT) if text.startswith(STATE_IN_TEXT) else None,
    )
    for state in filter(None, states):
        if report := as_dict(dig(embedded_json(state), "report_message")):
            return report
    return {}
