"""A message's parts, from its content blocks or, in the oldest exports, from its text."""

from collections import Counter

from chatbinder.files import FileIndex
from chatbinder.model import Artifact, Citation, Gap, Message, Notice, Part, Text, Thinking
from chatbinder.patterns import regex
from chatbinder.readers.claude import tools
from chatbinder.readers.claude.artifacts import Artifacts
from chatbinder.readers.claude.citations import cited_spans, settle
from chatbinder.readers.claude.frames import frame
from chatbinder.readers.claude.uploads import uploads
from chatbinder.readers.reader import Json
from chatbinder.readers.shared.fields import as_dict, as_dicts, as_list, as_str
from chatbinder.readers.shared.markdown import escaped, unlink_sandbox
from chatbinder.readers.shared.parts import text_parts, thinking_parts, unknown_part
from chatbinder.readers.shared.splitting import split_at_tags

# System reminders and a snapshot of saved memories, inside a prompt that the person never saw them in.
INJECTED = "injected_prompt_block"
_SILENT = ("token_budget", "flag")
_DOCUMENT_TOOLS = ("artifacts", "create_file", "str_replace", "present_files", "Artifact")

# What `text` has in place of each tool call.
_DEVICE_NOTICE = regex(
    r"```\n?(?:This block is not supported on your current device yet\.|Viewing artifacts[^`\n]*+)\s*+```\n*+"
)


def _blocks_of(message: Json) -> list[Json]:
    """`text` flattens thinking and tools into the answer, so it serves only where `content` has nothing."""
    content = message.get("content")
    blocks = as_dicts(content)
    for block in blocks:
        if block.get("text") or block.get("type") not in ("text", *_SILENT):
            return blocks
    text = as_str(message.get("text")) or as_str(content)
    return [{"type": "text", "text": _DEVICE_NOTICE.sub("", text) if "```" in text else text}]


def _thinking_of(block: Json) -> str:
    withheld = block.get("hidden") or block.get("thinking_hidden")
    text = "" if withheld else as_str(block.get("thinking")).strip()
    summaries = (as_str(entry.get("summary")).strip() for entry in as_dicts(block.get("summaries")))
    if text and (block.get("cut_off") or block.get("truncated")):
        text += "…"
    return text or "\n\n".join(filter(None, summaries))


class Blocks:
    """Reads the messages of one conversation, in the order of `top_down`."""

    def __init__(self, index: FileIndex) -> None:
        self.injected = 0
        self._index = index
        # The titles of search hits by address: a citation has none of its own.
        self._titles: dict[str, str] = {}
        self._artifacts = Artifacts(self._titles)
        self._presented: list[str] = []

    def parts(self, node: Message, message: Json) -> list[Part]:
        self._artifacts.enter(node)
        blocks = _blocks_of(message)
        results = tools.pair_results(blocks)
        for result in results.values():
            for hit in as_dicts(result.get("content")):
                self._titles.setdefault(as_str(hit.get("url")), as_str(hit.get("title")))
        parts: list[Part] = []
        unknown: Counter[str] = Counter()
        for index, block in enumerate(blocks):
            kind = as_str(block.get("type")) or "text"
            if kind in ("text", "voice_note"):
                parts += self._text(node, block)
            elif kind == "thinking":
                parts += thinking_parts(_thinking_of(block))
            elif kind == "tool_use" or index in results:
                parts += self._tool(node, block, results.get(index, {}))
            elif "/" in kind and block.get("identifier"):
                # Some extensions save an artifact as a block whose type is the artifact's own.
                parts += self._artifacts.command(node, {**block, "id": block["identifier"]})
            elif kind == INJECTED:
                self.injected += 1
            elif kind not in (*_SILENT, "tool_result", "document", "image"):
                unknown[kind] += 1
                parts += self._text(node, block) if node.role == "user" else []
        used_shell = any(block.get("name") in tools.SHELLS for block in blocks)
        parts = self._with_files(parts, used_shell)
        parts += [unknown_part(f"{kind} ×{n}" if n > 1 else kind) for kind, n in unknown.items()]
        return [*parts, *uploads(message, blocks)]

    def _with_files(self, parts: list[Part], used_shell: bool) -> list[Part]:
        """One version of each document, the files given to the person, and which of them are uncertain."""
        shown = {part.key for part in parts if isinstance(part, Artifact)}
        if not (shown or self._presented):
            return parts
        given = map(self._artifacts.presented, dict.fromkeys(self._presented))
        parts += [file for file in given if not (isinstance(file, Artifact) and file.key in shown)]
        self._presented.clear()
        last = {part.key: part for part in parts if isinstance(part, Artifact)}
        finished: list[Part] = []
        for part in parts:
            if not (isinstance(part, Artifact) and part.key):
                finished.append(part)
            elif last[part.key] is part:
                finished.append(part)
                if part.key.startswith("file:") and (used_shell or part.key in self._artifacts.patched_files):
                    finished.append(Gap(Notice("reconstructed", part.title)))
        return finished

    def _text(self, node: Message, block: Json) -> list[Part]:
        text, title = as_str(block.get("text")), as_str(block.get("title")).strip()
        if block.get("type") == "voice_note" and title:
            text = f"{title if node.role == 'user' else f'**{escaped(title)}**'}\n\n{text}"
        if node.role == "user":
            return text_parts(text)
        cited = cited_spans(block.get("citations"), self._titles)
        if "<ant" not in text:
            return self._prose(node, text, cited)
        parts: list[Part] = []
        cited.sort(key=lambda citation: -citation.at)
        for stretch in split_at_tags(text, "antArtifact", "antThinking"):
            if stretch.tag == "antThinking":
                parts += [Thinking(stretch.text)] if stretch.text.strip() else []
            elif stretch.tag:
                id_ = stretch.attributes.get("identifier") or f"{node.id}/{stretch.start}"
                described = {"title": stretch.attributes.get("identifier", "Artifact"), **stretch.attributes}
                parts += self._artifacts.whole(node, id_, described, stretch.text)
                parts += [] if stretch.closed else [Gap(Notice("cut_off", described["title"]))]
            else:
                within = []
                while cited and cited[-1].at <= stretch.start + len(stretch.text):
                    within.append(Citation(cited[-1].at - stretch.start, cited.pop().source))
                parts += self._prose(node, stretch.text, within)
        node.sources += [citation.source for citation in cited]
        return parts

    def _prose(self, node: Message, text: str, cited: list[Citation]) -> list[Part]:
        bare = text.strip()
        if not bare:
            node.sources += [citation.source for citation in cited]
            return []
        lead = len(text) - len(text.lstrip()) if cited else 0
        citations = settle(bare, [Citation(c.at - lead, c.source) for c in cited], node.sources)
        if "computer:" not in bare and "sandbox:" not in bare:
            return [Text(bare, citations)]
        # Citations lie outside links, so each stretch between two can lose its dead links on its own.
        pieces, moved, length, at = [], [], 0, 0
        for citation in (*citations, None):
            piece, paths = unlink_sandbox(bare[at : citation.at if citation else None])
            self._presented += paths
            pieces.append(piece)
            length += len(piece)
            if citation:
                moved.append(Citation(length, citation.source))
                at = citation.at
        return [Text("".join(pieces), tuple(moved))]

    def _tool(self, node: Message, block: Json, result: Json) -> list[Part]:
        name, given = as_str(block.get("name")), as_dict(block.get("input"))
        if name in _DOCUMENT_TOOLS:
            is_call = block.get("type") == "tool_use"
            return self._document(node, name, given, result) if is_call and not result.get("is_error") else []
        if tools.is_visible_answer(name) and given and not result.get("is_error"):
            return [tools.shown_widget(name, given)]
        if block.get("hidden_in_chat"):
            return []
        return [tools.call_with_result(name, block.get("input"), result)]

    def _document(self, node: Message, name: str, given: Json, result: Json) -> list[Part]:
        if name == "artifacts":
            return self._artifacts.command(node, given)
        if name == "create_file":
            return self._artifacts.create_file(given)
        if name == "str_replace":
            return self._artifacts.edit_file(given)
        if name == "Artifact":
            return [frame(self._index, given, as_dict(result.get("structured_content")))]
        listed = [item.get("file_path") or item.get("name") for item in as_dicts(result.get("content"))]
        paths = listed if any(listed) else as_list(given.get("filepaths"))
        self._presented += filter(None, map(as_str, paths))
        return []
