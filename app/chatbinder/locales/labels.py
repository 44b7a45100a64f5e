"""The catalogues: one folder of JSON files per language."""

import json
import re
from functools import cache
from pathlib import Path

from chatbinder.model import Notice, Problem

_FOLDER = Path(__file__).parent

LANGUAGES = ("en", *sorted({path.parent.name for path in _FOLDER.glob("*/labels.json")} - {"en"}))
CATALOGUES = ("labels", "notices", "problems", "page", "menu")
# The labels by which readers know our own documents, whichever language is chosen.
RECOGNISED = ("exported", "user", "assistant")

# Java and older Android still report these.
_FORMER_CODES = {"iw": "he", "in": "id"}
_TRADITIONAL_REGIONS = {"tw", "hk", "mo"}

# The first screen tells, in this order, how to get the export of each that has a "guide.KEY" in page.json.
PLATFORM_NAMES = {
    "chatgpt": "ChatGPT",
    "claude": "Claude",
    "google-gemini": "Gemini",
    "grok": "Grok",
    "grok-x": "Grok on X",
    "cursor": "Cursor",
    "deepseek": "DeepSeek",
    "gemini-cli": "Gemini CLI",
    "copilot": "Copilot",
    "perplexity": "Perplexity",
    "mistral": "Le Chat",
    "google-aistudio": "Google AI Studio",
    "qwen": "Qwen",
    "open-webui": "Open WebUI",
    "kimi": "Kimi",
    "librechat": "LibreChat",
    "claude-code": "Claude Code",
    "codex": "Codex",
    "claudius": "Claudius",
}


def language_of(tag: str) -> str | None:
    """Which of LANGUAGES serves a tag such as "de-AT" or "zh_TW". ui/engine/tags.js is the page's twin."""
    primary, *rest = re.split("[^a-z0-9]", tag.strip().lower())
    primary = _FORMER_CODES.get(primary, primary)
    if primary == "zh" and "hans" not in rest and not _TRADITIONAL_REGIONS.isdisjoint(rest):
        rest.append("hant")
    known = {code.lower(): code for code in LANGUAGES}
    names = (*(f"{primary}-{subtag}" for subtag in rest), primary)
    return next((known[name] for name in names if name in known), None)


def own_entries(language: str, name: str) -> dict[str, str]:
    """What a language's folder holds of a catalogue, with nothing standing in for a gap."""
    path = _FOLDER / language / f"{name}.json"
    entries: dict[str, str] = json.loads(path.read_bytes()) if path.exists() else {}
    return entries


@cache
def catalogue(language: str, name: str) -> dict[str, str]:
    """English stands in for an entry that a language lacks.

    Its singular is then named "key.=1", since another language's "one" may also cover 0 or 21.
    """
    own = own_entries(language, name)
    if language == "en":
        return own
    english = catalogue("en", name).items()
    return {re.sub(r"\.one$", ".=1", k): v for k, v in english if k.removesuffix(".one") not in own} | own


def install(language: str, catalogues: dict[str, dict[str, str]]) -> None:
    """For the page, which starts with no more of another language than its RECOGNISED labels."""
    for name, entries in catalogues.items():
        (_FOLDER / language / f"{name}.json").write_text(json.dumps(entries), "utf-8")
    catalogue.cache_clear()


class Labels:
    """Looks up sentences in one language. A tag such as "de-AT" is German; an unknown one is English."""

    def __init__(self, language: str = "en") -> None:
        self.language = language if language in LANGUAGES else language_of(language) or "en"

    @property
    def rtl(self) -> bool:
        return self("direction") == "rtl"

    @property
    def asset(self) -> str:
        """The name under which the page fetches the language."""
        return f"locales/{self.language}.json"

    def __call__(self, key: str, **values: object) -> str:
        sentence = catalogue(self.language, "labels")[key]
        return sentence.format(**values) if "{" in sentence else sentence

    def notice(self, notice: Notice) -> str:
        sentence = catalogue(self.language, "notices")[notice.code]
        return f"{sentence}: {notice.detail}" if notice.detail else sentence

    def problem(self, problem: Problem) -> str:
        sentence = catalogue(self.language, "problems")[problem.code]
        return f"{problem.file}: {sentence.format(detail=problem.detail)}"
