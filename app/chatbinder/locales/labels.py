"""The catalogues: one folder of JSON files per language."""

import json
from functools import cache
from pathlib import Path

from chatbinder.model import Notice, Problem

_FOLDER = Path(__file__).parent

LANGUAGES = ("en", *sorted({path.parent.name for path in _FOLDER.glob("*/labels.json")} - {"en"}))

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


@cache
def catalogue(language: str, name: str) -> dict[str, str]:
    """English stands in for an entry that a language lacks."""
    entries = {} if language == "en" else dict(catalogue("en", name))
    for path in sorted((_FOLDER / language).glob(f"{name}.*json"), key=lambda path: len(path.name)):
        entries |= json.loads(path.read_bytes())
    return entries


class Labels:
    """Looks up sentences in one language. A tag such as "de-AT" is German; an unknown one is English."""

    def __init__(self, language: str = "en") -> None:
        primary = language[:2].lower()
        self.language = primary if primary in LANGUAGES else "en"

    def __call__(self, key: str, **values: object) -> str:
        return catalogue(self.language, "labels")[key].format(**values)

    def notice(self, notice: Notice) -> str:
        sentence = catalogue(self.language, "notices")[notice.code]
        return f"{sentence}: {notice.detail}" if notice.detail else sentence

    def problem(self, problem: Problem) -> str:
        sentence = catalogue(self.language, "problems")[problem.code]
        return f"{problem.file}: {sentence.format(detail=problem.detail)}"
