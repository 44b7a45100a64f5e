"""The markup inside Grok's answers: cards for citations, pictures and tools, and inline documents."""

import re
from collections.abc import Callable

from chatbinder.model import Artifact, Gap, Message, Notice, Part
from chatbinder.patterns import regex
from chatbinder.readers.shared.citations import Piece, as_document, stitch
from chatbinder.readers.shared.patches import language_of
from chatbinder.readers.shared.splitting import attributes_of, split_at_tags

RENDER = regex(
    r"""<grok:render\b([^<>]*+)>
        (?: (?<=/>)
          | (?>[^<]++|<(?!/?grok:render))*+ </grok:render>
          | (?>\s*+<argument\b[^<>]*+>[^<\n]*+(?:</argument>)?)*+  # unclosed: it ends with its arguments
        )""",
    re.X,
)
TOOL_CARD = regex(
    r"<xai:tool_usage_card>((?>[^<]++|<(?!/?xai:tool_usage_card>))*+)(?:</xai:tool_usage_card>)?"
)


def answer_parts(node: Message, text: str, card: Callable[[dict[str, str]], list[Piece]]) -> list[Part]:
    """`card` gives what stands for a render element with these attributes."""

    def resolved(prose: str) -> list[Part]:
        return stitch(
            prose, RENDER.finditer(prose), lambda found: card(attributes_of(found[1])), node.sources
        )

    parts: list[Part] = []
    for stretch in split_at_tags(TOOL_CARD.sub("", text), "xaiArtifact"):
        if not stretch.tag:
            parts += resolved(stretch.text.strip())
            continue
        attributes = stretch.attributes
        title = attributes.get("title", "")
        # Plain text is prose here, so it reads as a document.
        language = language_of(attributes.get("contentType") or title) or None
        artifact = Artifact(title, stretch.text, language, attributes.get("artifact_id", ""))
        parts += as_document(artifact, resolved(stretch.text)) if language is None else [artifact]
        if not stretch.closed:
            parts.append(Gap(Notice("cut_off", title)))
    return parts
