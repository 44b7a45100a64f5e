"""Artifacts and sandbox files, replayed along each branch to the text that they had after each message."""

from msgspec.structs import replace

from chatbinder.model import Artifact, Citation, Gap, Message, Notice, Part
from chatbinder.readers.claude.citations import cited_spans, settle
from chatbinder.readers.reader import Json
from chatbinder.readers.shared.fields import as_str
from chatbinder.readers.shared.files import base_name
from chatbinder.readers.shared.patches import BranchState, failed_patch, language_of


class Artifacts:
    """The documents of one conversation. Enter its nodes in the order of `top_down`."""

    def __init__(self, titles: dict[str, str]) -> None:
        self._titles = titles
        self._versions: BranchState[Artifact] = BranchState()
        # The sandbox files that the present message changed by a patch, by key.
        self.patched_files: set[str] = set()

    def enter(self, node: Message) -> None:
        self._versions.enter(node)
        self.patched_files.clear()

    def whole(self, node: Message, id_: str, described: Json, text: str) -> list[Part]:
        """A complete version. It inherits the title and type that it does not give."""
        key = f"artifact:{id_}"
        earlier = self._versions.get(key)
        title = as_str(described.get("title")) or (earlier.title if earlier else id_)
        kind, named = as_str(described.get("type")), as_str(described.get("language"))
        if kind or named:
            language = named if kind.endswith(".code") else language_of(kind or named)
        else:
            language = earlier.language if earlier else None
        cited = cited_spans(described.get("md_citations"), self._titles)
        if language is not None:
            node.sources += [citation.source for citation in cited]
        citations = settle(text, cited, node.sources) if language is None else ()
        return self._keep(Artifact(title, text, language, key, citations))

    def command(self, node: Message, given: Json) -> list[Part]:
        """A call to the `artifacts` tool."""
        id_, command = as_str(given.get("id")), given.get("command")
        if command == "view":
            return []
        if command == "update" or (command is None and "old_str" in given):
            node.sources += [cited.source for cited in cited_spans(given.get("md_citations"), self._titles)]
            return self._patch(f"artifact:{id_}", id_, given)
        if not isinstance(given.get("content"), str):
            return [Gap(Notice("cut_off", as_str(given.get("title")) or id_))]
        return self.whole(node, id_, given, given["content"])

    def create_file(self, given: Json) -> list[Part]:
        path = as_str(given.get("path"))
        if not isinstance(given.get("file_text"), str):
            return [Gap(Notice("cut_off", base_name(path)))]
        language = language_of(base_name(path)) if "." in base_name(path) else ""
        file = Artifact(base_name(path), given["file_text"], language, f"file:{path}")
        self._versions.set(f"name:{file.title}", file)
        return self._keep(file)

    def edit_file(self, given: Json) -> list[Part]:
        path = as_str(given.get("path"))
        self.patched_files.add(f"file:{path}")
        return self._patch(f"file:{path}", base_name(path), given)

    def presented(self, path: str) -> Artifact | Gap:
        """A file given to the person. A shell command may have copied it from where it was written."""
        file = self._versions.get(f"file:{path}")
        if file is None and (namesake := self._versions.get(f"name:{base_name(path)}")):
            file = self._versions.get(namesake.key)
        return file or Gap(Notice("missing_file", base_name(path)))

    def _keep(self, artifact: Artifact) -> list[Part]:
        self._versions.set(artifact.key, artifact)
        return [artifact]

    def _patch(self, key: str, name: str, given: Json) -> list[Part]:
        old, new = as_str(given.get("old_str")), as_str(given.get("new_str"))
        earlier = self._versions.get(key)
        if not (earlier and old and old in earlier.text):
            return failed_patch(earlier.title if earlier else name, new, old)
        text, start = earlier.text.replace(old, new, 1), earlier.text.find(old)
        citations = tuple(
            cited if cited.at <= start else Citation(max(cited.at - len(old), start) + len(new), cited.source)
            for cited in earlier.citations
        )
        title = as_str(given.get("title")) or earlier.title
        return self._keep(replace(earlier, title=title, text=text, citations=citations))
