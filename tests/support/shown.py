"""What a conversation shows, in a form that a test can state in a line."""

from chatbinder.model import Text


def parts_of(conversation, kind=object, leaf=None):
    return [part for message in conversation.branch(leaf) for part in message.parts if isinstance(part, kind)]


def with_citations(part):
    """The text of a part, with "{title}" wherever it cites a source."""
    text = part.text
    for citation in reversed(part.citations):
        text = f"{text[: citation.at]}{{{citation.source.title}}}{text[citation.at :]}"
    return text


def texts_of(conversation, leaf=None):
    return [with_citations(part) for part in parts_of(conversation, Text, leaf)]


def listed_titles(conversation):
    return [source.title for message in conversation.branch() for source in message.sources]
