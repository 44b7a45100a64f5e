"""Taking the log's own words, such as "Prompted", off a prompt."""

import re
from collections import Counter
from collections.abc import Callable

from chatbinder.patterns import regex

_BEFORE = (
    "Prompted|Branched|Asked|Said|Submitted query|Eingegebener Prompt:|送信したメッセージ:|Has dicho:"
    "|Hiciste la petición|Pokyn|Υποβλήθηκε το ερώτημα|Sorulan istem:|Запрос:?"
).replace(" ", "[ \u00a0]")
_KNOWN = regex(rf"(?:{_BEFORE})(?:[ \u00a0\n]|(?<=:)|\Z)")
_KOREAN = regex(r"(?:분기된[ \u00a0])?(.*?)[ \u00a0]?항목을[ \u00a0]검색함", re.S)
_KOREAN_BRANCHED = regex(r"분기된[ \u00a0]")
_WORD_START = regex(r"\S+\s")
# Fewer prompts than this may begin alike by chance.
_ENOUGH_TO_INFER = 5
_NEARLY_ALL = 0.8
_LONGEST_VERB = 40


def known_prompt(title: str) -> str | None:
    """The prompt, if the title has a verb that is known."""
    if title.endswith("검색함") and (korean := _KOREAN.fullmatch(title)):
        return korean[1]
    verb = _KNOWN.match(title) or _KOREAN_BRANCHED.match(title)
    return title[verb.end() :] if verb else None


def prompt_finder(answered: list[str]) -> Callable[[str], str | None]:
    """Like `known_prompt`; in another language the verb is what nearly all answered titles share."""
    unknown = {title for title in answered if known_prompt(title) is None}
    if len(unknown) < max(_ENOUGH_TO_INFER, len(set(answered)) / 2):
        return known_prompt
    before = _shared_start(unknown)
    after = "" if before else _shared_start({title[::-1][:_LONGEST_VERB] for title in unknown})[::-1]

    def find(title: str) -> str | None:
        if (before or after) and title.startswith(before) and title.endswith(after):
            return title.removeprefix(before).removesuffix(after)
        return known_prompt(title)

    return find


def _shared_start(titles: set[str]) -> str:
    starts = Counter(
        title[: word.end()] for title in titles for word in _WORD_START.finditer(title, 0, _LONGEST_VERB)
    )
    shared = sorted((start for start, count in starts.items() if count >= _NEARLY_ALL * len(titles)), key=len)
    # What follows a colon or a no-break space is the person's own, however often they begin that way.
    ended = [start for start in shared if start[:-1].endswith(":")]
    ended += [start for start in reversed(shared) if start.endswith("\u00a0")]
    return next(iter(ended), shared[-1] if shared else "")
