"""The person's own words in a text that Codex logged as theirs."""

import html
import re

from chatbinder.model import Part
from chatbinder.patterns import regex
from chatbinder.readers.shared.fields import as_dicts, as_str, embedded_json
from chatbinder.readers.shared.injected import Injected
from chatbinder.readers.shared.parts import text_parts
from chatbinder.readers.shared.tool_talk import answers_text

# What the editor and the app put above a request. Any other section, such as comments on a diff, stays.
_CONTEXT_SECTIONS = (
    "Active selection of the file",
    "Active selection range",
    "Active selection ranges",
    "Applications mentioned by the user",
    "Chrome tabs",
    "Context from my IDE setup",
    "Files mentioned by the user",
    "In app browser",
    "MCP app context",
    "Open tabs",
)
_SECTION = regex(r"^(?=##? [A-Z][^\n]*:\r?$|<in-app-browser-context)", re.M)
_REQUEST = regex(r"^## My request(?: for Codex)?:", re.M)
_PICTURE_FRAME = regex(r"\s*</?image(?: name=[^>]*)?>\s*")
_REPLIES = regex(r"\s*<(send_user_message_question_reply)>(.*)</\1>\s*", re.S)
_SPOKEN = regex(r"\s*<realtime_delegation>\s*<input>([^<]*)</input>.*</realtime_delegation>\s*", re.S)
_GOAL_SET = regex(r'\s*<codex_internal_context source="user_goal">\s*User set the goal: (".*")')
_GOAL_REMINDER = regex(
    r"\s*<(?:codex_internal|goal)_context\b.*?<((?:untrusted_)?objective)>([^<]*)</\1>", re.S
)


class Prompts:
    """Reads the texts of one of a log's two streams, in order."""

    def __init__(self) -> None:
        # Codex imports Claude Code's sessions as they are.
        self._injected = Injected("codex", "claude-code")
        self.left_out = self._injected.left_out
        self._has_prompt = False

    def parts(self, text: str) -> list[Part]:
        if _PICTURE_FRAME.fullmatch(text):
            return []
        words = self._unwrapped(text) or f"{self._goal(text)}{self._request(self._injected.typed(text))}"
        self._has_prompt = self._has_prompt or bool(words.strip())
        return text_parts(words)

    def _unwrapped(self, text: str) -> str:
        """Answers to the agent's questions, and requests that were spoken."""
        if replies := _REPLIES.fullmatch(text):
            given = as_dicts(embedded_json(replies[2]))
            return answers_text([(as_str(one.get("question")), as_str(one.get("answer"))) for one in given])
        if spoken := _SPOKEN.fullmatch(text):
            self.left_out["realtime_delegation"] += 1
            return html.unescape(spoken[1])
        return ""

    def _goal(self, text: str) -> str:
        """A session that was begun with /goal may hold its only prompt inside the reminders of that goal."""
        if goal := _GOAL_SET.match(text):
            return f"/goal {as_str(embedded_json(goal[1]))}"
        goal = None if self._has_prompt else _GOAL_REMINDER.match(text)
        return f"/goal {html.unescape(goal[2]).strip()}" if goal else ""

    def _request(self, text: str) -> str:
        """With no heading to say where the context ends, all of it stays."""
        request = _REQUEST.search(text)
        if not request:
            return text
        sections = list(filter(str.strip, _SECTION.split(text[: request.start()])))
        kept = list(map(self._unless_context, sections))
        if sections and kept == sections:
            return text
        return "\n\n".join(filter(None, map(str.strip, [*kept, text[request.end() :]])))

    def _unless_context(self, section: str) -> str:
        name = section.partition(":")[0].lstrip("# ")
        if name not in _CONTEXT_SECTIONS:
            return self._injected.typed(section)
        self.left_out[name] += 1
        return ""
