"""An answer as the screen shows it: without its hidden tags, and with its directives put into words."""

import re
from collections import Counter

from chatbinder.markup.prose import map_prose
from chatbinder.model import Part
from chatbinder.patterns import regex
from chatbinder.readers.shared.files import base_name
from chatbinder.readers.shared.markdown import escaped
from chatbinder.readers.shared.parts import text_parts
from chatbinder.readers.shared.splitting import blocks_outside_code
from chatbinder.readers.shared.stretches import spliced

# The screen shows neither a plan's tags nor the list of memories that an answer drew on.
_PLAN_TAG = regex(r"^</?proposed_plan>$\n?", re.M)
_MEMORIES = regex(r"^<oai-mem-citation>.*?(?:</oai-mem-citation>|\Z)", re.M | re.S)
# These ask the app to do or to note something. A directive that is not named here stays as it is written.
_ACTIONS = ("archive", "archive-thread", "automation-update", "created-thread", r"git-[a-z-]+", "inbox-item")
_WORDED = ("code-comment", "codex-file-citation", "codex-followup")
# A backslash escapes a quote, unless it ends a Windows path.
_QUOTED = r'"(?>\\"(?!\}[ \t]*$)|\\\\|[^"])*+"'
_DIRECTIVE = regex(
    rf"""(?<![\w:\\]) :{{1,3}} (?P<name>{"|".join(_ACTIONS + _WORDED)})
         (?: \[ (?P<label>[^\[\]\n]*+) \] )?
         \{{ (?P<attributes>(?>{_QUOTED}|[^"{{}}\\])*+) \}}""",
    re.X | re.M,
)
_ATTRIBUTE = regex(rf"\b(\w++)=({_QUOTED}|\S++)", re.M)


def answer_parts(text: str, left_out: Counter[str]) -> list[Part]:
    def without_hidden(prose: str) -> str:
        prose, count = _MEMORIES.subn("", _PLAN_TAG.sub("", prose))
        left_out["oai-mem-citation"] += count
        return prose

    if "<" in text:
        text = map_prose(text, without_hidden)
    edits = [(found.span(), _words(found, left_out)) for found in blocks_outside_code(_DIRECTIVE, text)]
    return text_parts(spliced(text, edits).strip("\n") if edits else text)


def _words(directive: re.Match[str], left_out: Counter[str]) -> str:
    given = {
        name: value[1:-1].replace('\\"', '"') if value.startswith('"') else value
        for name, value in _ATTRIBUTE.findall(directive["attributes"])
    }
    match directive["name"]:
        case "code-comment":
            return _finding(given)
        case "codex-file-citation":
            return escaped(base_name(given.get("path", "")))
        case "codex-followup":
            return directive["label"] or given.get("prompt", "")
    left_out[f"::{directive['name']}"] += 1
    return ""


def _finding(given: dict[str, str]) -> str:
    title, priority = given.get("title", "").strip(), given.get("priority", "")
    if priority and not title.startswith("[P"):
        title = f"[P{priority.removeprefix('P')}] {title}".strip()
    lines = "–".join(dict.fromkeys(filter(None, (given.get("start"), given.get("end")))))
    place = ":".join(filter(None, (given.get("file"), lines)))
    heading = " ".join(filter(None, (title and f"**{title}**", place and f"(`{place}`)")))
    # Findings often follow one another with no blank line between.
    return f"\n{heading}\n{given.get('body', '')}\n"
