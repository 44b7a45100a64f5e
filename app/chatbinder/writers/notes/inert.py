"""Keeping chat text from triggering anything in a vault, beyond what any Markdown transcript sees to.

Prose gets a backslash, and a formula a space. Where those would show, a zero-width space does the job.
"""

import re

from chatbinder.markup.highlight import known_languages
from chatbinder.markup.prose import map_prose
from chatbinder.patterns import regex

_GAP = "\u200b"
_MAY_TRIGGER = regex(r"#[^\s#]|\^|%%|\[[\[:]|\{\{|\(\(|::|@@")
# Each of these is broken after its first character.
_TRIGGERS = r"""
    %(?=%)                                          # a comment
  | \[(?=\[|:\w)                                    # a wiki link or an embed; Logseq's Hiccup
  | \{(?=\{) | \((?=\([0-9a-f]{8}-) | @(?=@\w+:)    # Logseq's macros, block references and raw HTML
  | :(?=:)                                          # a field of Dataview or Logseq
  | (?<![\w&\#/])\#(?=[^\s\#.,;:!?)\]]) (?!\d+(?![\w/-]))  # a tag, which is never just a number
  | (?<!\S)\^(?=[A-Za-z0-9-]+[ ]*$)                 # a block's id
"""
_TRIGGER = regex(_TRIGGERS, re.MULTILINE | re.VERBOSE)
_IN_PROSE = regex(
    rf"""(?P<indented>^(?>>[ ]?)*+(?:[ ]{{4}}|\t).*)
    | (?P<formula>\$\$[^$]++\$\$ | \$(?=\S)[^$\n]++(?<=\S)\$(?!\d))
    | \[\[(?P<cited>[^\[\]\n\#%:{{]*+)\]\](?=\(https?:)
    | (?P<kept>\\(?:[^%:{{\[]|\[(?!\[)) | (?<=\])\([^\s()\[{{%]*+\) | https?://[^\s\[\]{{%]++)
    | \\?(?P<run>\[{{2,}}|%{{2,}}) | {_TRIGGERS}""",
    re.MULTILINE | re.VERBOSE,
)
_FENCE_LANGUAGE = regex(r"([^\n`~]*+(?:`{3,}+|~{3,}+)[ \t]*+)(\S*)")
# Dataview runs code, inline or fenced, that starts like a formula.
_QUERY = regex(r"(`++|[^\n`~]*+(?:`{3,}+|~{3,}+)[^\n]*+\n)([\s>]*+)(?=\$?=)")
_PLAIN_LANGUAGES = {"", "mermaid", "math", "plaintext", "plain", "txt", "csv", "svg", "env", "yml", "jsonc"}


def inert(block: str) -> str:
    """A block of Markdown that looks the same, and does nothing."""
    return _without_templates(map_prose(block, _prose, _code))


def inert_unescaped(text: str) -> str:
    """For where a backslash means nothing, as in a property."""
    return _without_templates(_TRIGGER.sub(rf"\g<0>{_GAP}", text))


def _without_templates(text: str) -> str:
    """Templater runs its commands wherever they stand, even in code."""
    return text.replace("<%", f"<{_GAP}%")


def _prose(text: str) -> str:
    return _IN_PROSE.sub(_disarmed, text) if _MAY_TRIGGER.search(text) else text


def _disarmed(found: re.Match[str]) -> str:
    text = found["run"] or found[0]
    if found["kept"]:
        return text
    if found["indented"]:
        # Code or a nested list, which only a parser could tell.
        return _TRIGGER.sub(rf"\g<0>{_GAP}", text)
    if found["formula"]:
        return _TRIGGER.sub(lambda one: one[0] if _is_tex(one) else f"{one[0]} ", text)
    if found["cited"] is not None:
        return f"[\\[{found['cited']}\\]]"
    # Logseq reads its own syntax before any backslash.
    return f"{text}{_GAP}" if text in "{(@:" else "".join(f"\\{char}" for char in text)


def _is_tex(found: re.Match[str]) -> bool:
    """As in "\\color{#f00}" and "\\#"."""
    return found[0] == "#" and found.string[found.start() - 1] in "{\\"


def _code(code: str) -> str:
    opener = _FENCE_LANGUAGE.match(code) if "\n" in code else None
    if opener and (name := opener[2].lower()) not in _PLAIN_LANGUAGES and name not in known_languages():
        # Any other word may be a plug-in's, such as "dataviewjs" or "query".
        code = f"{opener[1]}text {code[opener.end(1) :]}"
    if query := _QUERY.match(code):
        code = code[: query.end()] + _GAP + code[query.end() :]
    return code
