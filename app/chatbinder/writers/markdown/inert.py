"""Making prose inert: opened in a viewer it fetches nothing, runs nothing and hides nothing."""

import re
from collections.abc import Collection

from chatbinder.markup.addresses import is_path, linkable
from chatbinder.markup.fences import MARKDOWN
from chatbinder.markup.markdown.formulas import formula_at
from chatbinder.markup.markdown.references import TARGET, label_key, unescaped
from chatbinder.markup.markdown.tags import TAGS
from chatbinder.markup.prose import Span, spliced
from chatbinder.patterns import regex

AUTOLINK = r"<(?:[A-Za-z][A-Za-z0-9+.-]{1,31}:[^\s<>]*+|[A-Za-z0-9][^\s<>@]*+@[A-Za-z0-9.-]++)>"
_IN_CELLS = ("ul", "ol", "li")
HONOURED_TAG = regex(rf"<(?:br ?/?|(/?)({'|'.join([*TAGS, 'kbd', 'code', *_IN_CELLS])}))>", re.IGNORECASE)

_SAFE_AUTOLINK = regex(r"<(?:(?i:https?://|mailto:)[^\s<>]++|\w[\w.+-]*+@[\w.-]++)>")
_OPENS_HTML = regex(r"<[A-Za-z!?/%]")
_ODD_ADDRESS = regex(r"\](?:\((?!https?://)|:)")
_TOKEN = regex(r"\\.|<(?=[A-Za-z!?/%])|!?\[|\]|%%+|\$|\n[ \t]*+(?=\n)")
_TAG = regex(r"<[!?]|</?[A-Za-z][A-Za-z0-9-]*+(?:\s*+/?>|\s++[A-Za-z_:])")
_ADDRESS = regex(r"[(:][\s>]*+<?([^\s>]{0,200})")
_DEFINED_ADDRESS = regex(r""":[\s>]*+(?:<[^<>\n]*+>|\S++)[ \t]*+(?:["'(\n]|$)""")
_PLACE = regex(r"[/.#]\w")
_SECOND_LABEL = regex(r"\[([^\[\]]{1,999})\]")
_ANGLE_OR_GAP = regex(r">|\n[ \t]*\n|\Z")
_EMBEDDED = regex(r"data:image/(?:png|jpeg|gif|webp)[;,]")
_ON_A_HOST = regex(r"[\x00-\x20]*+[/\\][\x00-\x20]*+[/\\]")
# Past this, a bracket or a tag is taken to stand in the middle of its line.
_LONGEST_LEAD = 200


def may_be_live(text: str) -> bool:
    """A quick test that most messages fail. One character is found far faster than two."""
    return bool(
        ("<" in text and _OPENS_HTML.search(text))
        or ("]" in text and (_ODD_ADDRESS.search(text) or ("!" in text and "![" in text)))
        or ("%" in text and "%%" in text)
    )


def is_safe(address: str) -> bool:
    return bool(linkable(address.strip())) or is_path(address)


def is_local_picture(address: str) -> bool:
    return bool(_EMBEDDED.match(address)) or (is_path(address) and not _ON_A_HOST.match(address))


class Disarmer:
    """Reads a stretch of prose once, and notes what to replace. `defined` are its message's link labels.

    What would be live is escaped when it is met, and let off if what follows shows it to be harmless.
    """

    def __init__(self, text: str, defined: Collection[str]) -> None:
        self._text = text
        self._defined = defined
        # By where each starts: where it ends, and what takes its place.
        self._edits: dict[int, tuple[int, str]] = {}
        self._brackets: list[int] = []
        self._tags: dict[str, list[int]] = {}
        self._math_end = self._next_angle = 0
        # Whether something was let off that only a parser can be sure of.
        self.is_unsure = False

    def disarmed(self, code: list[Span]) -> str:
        text = self._text
        at = 0
        for start, end in [*code, (len(text), len(text))]:
            while token := _TOKEN.search(text, at, start):
                at = self._read(token[0], token.start()) or token.end()
            at = max(at, end)
        return spliced(text, ((start, *edit) for start, edit in sorted(self._edits.items())))

    def _read(self, token: str, start: int) -> int | None:
        """Returns where to go on, if that is past the token."""
        text = self._text
        if token == "<":
            return self._angle(start)
        if token == "]":
            return self._closing_bracket(start)
        if token == "[":
            self._brackets.append(start)
        elif token == "![":
            self._brackets.append(start + 1)
            # Obsidian embeds "![[a note]]".
            harmless = (
                "! [" if start < self._math_end else "!\\[" if text[start + 2 : start + 3] == "[" else ""
            )
            self._edits[start] = (start + 2, harmless) if harmless else (start + 1, "\\!")
        elif token[0] == "\n":
            self._brackets.clear()
            self._tags.clear()
        elif start >= self._math_end:
            if token[0] == "%":
                # Obsidian hides what follows.
                self._edits[start] = start + len(token), "\\%" * len(token)
            elif token == "$" and (formula := formula_at(text, start)):
                self._math_end = formula.end
        return None

    def _starts_line(self, at: int) -> bool:
        lead = self._text[max(0, at - _LONGEST_LEAD) : at].rpartition("\n")[2]
        return bool(MARKDOWN.lead.fullmatch(lead))

    def _angle(self, start: int) -> int | None:
        text = self._text
        if autolink := _SAFE_AUTOLINK.match(text, start):
            return autolink.end()
        if text[start + 1] == "%":
            # Template plug-ins look for these two characters, whatever precedes them.
            self._edits[start] = start + 1, "<\\"
            return start + 2
        if self._starts_line(start) or text.startswith("<!--", start):
            self._edits[start] = start + 1, "\\<"
        elif start < self._math_end:
            # A backslash would break the formula, whereas a space means nothing there.
            if self._may_close(start) and (
                _TAG.match(text, start) or re.match(AUTOLINK, text[start : start + 999])
            ):
                self._edits[start] = start + 1, "< "
        elif tag := HONOURED_TAG.match(text, start):
            self._pair(tag)
        elif self._may_close(start):
            self._edits[start] = start + 1, "\\<"
        return None

    def _may_close(self, start: int) -> bool:
        """Whether a ">" follows in the paragraph. Without one, "a<b" is no tag."""
        if self._next_angle <= start and (found := _ANGLE_OR_GAP.search(self._text, start)):
            self._next_angle = found.start()
        return self._text.startswith(">", self._next_angle)

    def _pair(self, tag: re.Match[str]) -> None:
        """A tag with no partner is being mentioned, or is a type as in "List<S>"."""
        if not tag[2]:
            return
        start, name = tag.start(), tag[2].lower()
        openers = self._tags.setdefault(name, [])
        if tag[1] and openers:
            del self._edits[openers.pop()]
            return
        self._edits[start] = start + 1, "\\<"
        if not tag[1] and (name not in _IN_CELLS or "|" in self._text):
            openers.append(start)

    def _closing_bracket(self, start: int) -> int | None:
        text = self._text
        opener = self._brackets.pop() if self._brackets else None
        is_picture = opener is not None and self._edits.get(opener - 1) == (opener, "\\!")
        if opener is not None and (target := TARGET.match(text, start + 1)):
            return self._link(opener, target, is_picture)
        if found := _ADDRESS.match(text, start + 1):
            address = unescaped(found[1])
            if text[start + 1] == "(":
                is_live = not is_safe(address)
            else:
                # A viewer takes "[Ann]: Hello" for a definition too, and hides it.
                is_live = self._defines(opener, start) and not (is_safe(address) and _PLACE.search(address))
            if is_live:
                self._edits[start] = start + 1, "]\\"
        if opener is not None and is_picture:
            second = _SECOND_LABEL.match(text, start + 1)
            if label_key(second[1] if second else text[opener + 1 : start][:999]) in self._defined:
                self._drop_mark(opener)
        return None

    def _defines(self, opener: int | None, start: int) -> bool:
        if opener is not None and (self._text.startswith("[^", opener) or not self._starts_line(opener)):
            return False
        return bool(_DEFINED_ADDRESS.match(self._text, start + 1))

    def _link(self, opener: int, target: re.Match[str], is_picture: bool) -> int | None:
        start = target.start() - 1
        address = unescaped(target["angled"] or target["bare"] or "")
        # A viewer that sees no link here reads the target as prose.
        self.is_unsure |= may_be_live(target[0]) or "`" in target[0]
        if is_picture and is_local_picture(address):
            del self._edits[opener - 1]
            self.is_unsure |= "[" in self._text[opener + 1 : start]
            return target.end()
        if is_picture:
            self._drop_mark(opener)
        if not is_safe(address):
            self._edits[opener] = opener + 1, ""
            self._edits[start] = target.end(), ""
            # What stood on either side now touches.
            self.is_unsure = True
        elif is_picture and self._brackets and self._text.startswith("](", target.end()):
            # Links do not nest, so a badge gives its words to the link around it.
            self._edits[opener] = opener + 1, ""
            self._edits[start] = target.end(), "" if start > opener + 1 else _as_words(address)
            self.is_unsure = True
        elif is_picture and start == opener + 1:
            self._edits[start] = start, _as_words(address)
        return target.end()

    def _drop_mark(self, opener: int) -> None:
        """Turns a picture into a link. An exclamation mark before it would turn it back."""
        self._edits[opener - 1] = opener, " " if self._text.endswith("!", 0, opener - 1) else ""


def _as_words(address: str) -> str:
    return re.sub(r"[\\\[\]<`*]", r"\\\g<0>", address)
