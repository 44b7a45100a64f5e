"""Citations as Copy buttons and exporters leave them: those with an address are kept, and the rest go."""

import re
from collections.abc import Sequence

from chatbinder.markup.prose import finditer_prose, map_prose
from chatbinder.model import Part, Source
from chatbinder.patterns import regex
from chatbinder.readers.chatgpt.markers import without_markers
from chatbinder.readers.shared.addresses import without_tracker
from chatbinder.readers.shared.citations import Piece, stitch_prose
from chatbinder.readers.shared.sources import web_source
from chatbinder.readers.shared.splitting import split_pictures
from chatbinder.readers.shared.stretches import between

# Gemini leaks these into code too.
_GEMINI = regex(r"\[cite_(?:start|end)\]| ?\[cite: ?\d[\d, -]{0,200}\]")
_CHATGPT = regex(
    r" ?(?::contentReference\[oaicite:\d+\]\{index=\d+\}|【\d[\d:]*†[^【】\n]*】"
    r"|(?:file)?cite(?:turn\d+[a-z]+\d+)+)"
)
_DEFINITION = regex(
    r"""^\[(?P<key>\^?[\d_]{1,12})\]:?[ ]<?(?P<address>https?://[^\s>]++)>?
        (?:[ ]"(?P<title>[^\n]*)")?[ \t]*+(?:\n+|\Z)""",
    re.X | re.M,
)
_LINK = r"\[(?P<label>[^\[\]\n]{0,200})\](?:\[(?P<key>\d{1,4})\]|\((?P<address>https?://[^\s()]++)\))"
_ONE_LINK = regex(_LINK)
_UNNAMED = re.sub(r"\?P<\w+>", "?:", _LINK)
# "([Site][1], [Other][2])", and Perplexity's "[^1_2]" or "[1]".
_MARKER = regex(
    rf"\((?:{_UNNAMED}(?:, )?){{1,20}}\)|{_UNNAMED}(?!\[\d)|\[(?P<note>\^?[\d_]{{1,12}})\](?![(:])"
)
_LIST_HEADING = regex(r"\n(?:Citations|Sources):?\s*\Z")


def without_debris(text: str) -> str:
    return map_prose(_GEMINI.sub("", text), lambda prose: _CHATGPT.sub("", prose))


def cited(text: str, listed: list[Source], any_link: bool = False) -> list[Part]:
    """An answer's parts. A link in parentheses is a citation if ChatGPT tagged it, or with `any_link`."""
    text = without_debris(without_markers(text) if "\ue200" in text else text)
    definitions = {found["key"]: found for found in finditer_prose(_DEFINITION, text)}
    used: set[str] = set()
    linked: set[str] = set()

    def defined(key: str, label: str) -> Source | None:
        used.add(key)
        return web_source(definitions[key]["address"], definitions[key]["title"] or label)

    def resolve(marker: re.Match[str]) -> Sequence[Piece]:
        whole, links = marker[0], list(_ONE_LINK.finditer(marker[0]))
        is_group = whole.startswith("(")
        sources: list[Source | None] = []
        if marker["note"] in definitions:
            sources = [defined(marker["note"], "")]
        elif links and links[0]["key"] in definitions and links[0]["label"] in definitions:
            sources = [defined(links[0]["label"], ""), defined(links[0]["key"], "")]
        elif is_group and all(link["key"] in definitions for link in links):
            sources = [defined(link["key"], link["label"]) for link in links]
        elif is_group and (any_link or "utm_source=" in whole) and all(link["address"] for link in links):
            sources = [web_source(link["address"], link["label"]) for link in links]
        else:
            linked.update(link["key"] for link in links)
        return [source for source in sources if source] or [without_tracker(whole)]

    # A first pass finds the definitions that only citations use. The others stay, as ordinary Markdown.
    in_order = sorted(definitions.values(), key=re.Match.start)
    kept = "".join(between(text, in_order))
    for marker in finditer_prose(_MARKER, kept):
        resolve(marker)
    if used:
        # A source that the answer lists without citing it is listed here too.
        unused = [key for key in definitions if key not in used | linked]
        listed += filter(None, [defined(key, "") for key in unused])
        dropped = (found for found in in_order if found["key"] not in linked)
        text = _LIST_HEADING.sub("", "".join(between(text, dropped)))
    else:
        definitions = {}
    return split_pictures(
        text.strip("\n"), lambda words: stitch_prose(words.rstrip(), _MARKER, resolve, listed)
    )
