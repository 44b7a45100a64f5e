"""A transcript's title and address, where the conversation's own would quote what does not leave."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from urllib.parse import unquote

from chatbinder.markup.opening import opening_words, title_from_answer
from chatbinder.model import Attachment, Conversation, Image, Text
from chatbinder.patterns import regex
from chatbinder.titles import Said, title_from_prompt
from chatbinder.transcript.colours import uncoloured
from chatbinder.transcript.disguises import without_variants
from chatbinder.transcript.turns import SourceFile, Turn

# Perplexity's addresses end in the first prompt's opening words and an id.
_SLUG = regex(r"/search/(?![0-9a-f-]{36}\b)([^/?#]+)-")


def quotes_a_prompt(conversation: Conversation) -> bool:
    """Whether the title is only a prompt's opening, be it cut by us or by the platform."""
    return conversation.derived_title or _opens_any(conversation.title, conversation.messages.values())


def title_for(title: str, turns: list[Turn]) -> str:
    """In place of one that quotes a prompt. The turns are redacted already, so no value is cut in two."""
    if not title or _opens_any(title, turns) or title in map(opening_words, turns[:1]):
        return title
    return title_from_prompt(turns) or title_from_answer(turns)


def address_for(url: str, turns: list[Turn]) -> str:
    """Nothing, if the address spells out words that the turns do not."""
    slug = _SLUG.search(url)
    return "" if slug and not _opens_any(unquote(slug[1]), turns) else url


def files_for(files: Iterable[SourceFile], title: str) -> list[SourceFile]:
    """A saved page is named for its title, which must not leave that way when it has been replaced."""
    stem = _letters(title)[:20]
    return [replace(file, name="") if stem and stem in _letters(file.name) else file for file in files]


def _opens_any(words: str, said: Iterable[Said]) -> bool:
    stem = _letters(words)
    # Platforms drop markup and spaces from what they quote, so a prompt's opening is the longer.
    reach = 20 * len(words)
    return bool(stem) and any(
        _letters(text.lstrip()[:reach]).startswith(stem) for text in _prompts(list(said))
    )


def _prompts(said: list[Said]) -> Iterator[str]:
    for one in [one for one in said if one.role == "user"] or said:
        for part in one.parts:
            if isinstance(part, Text):
                yield part.text
            elif isinstance(part, Image | Attachment):
                yield part.name


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, without_variants(uncoloured(text)))).casefold()
