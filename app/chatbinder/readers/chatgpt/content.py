"""The parts of a prompt or an answer that the person saw."""

from chatbinder.markup.prose import fenced
from chatbinder.model import Attachment, Gap, Image, Message, Notice, Part, Source, Text
from chatbinder.readers.chatgpt import components
from chatbinder.readers.chatgpt.files import Files, pointer_id
from chatbinder.readers.chatgpt.markers import resolve_markers, without_markers
from chatbinder.readers.chatgpt.nodes import only_text, text_of
from chatbinder.readers.reader import Json
from chatbinder.readers.shared.fields import as_dict, as_dicts, as_list, as_str, dig
from chatbinder.readers.shared.markdown import unlink_sandbox

WORDS = ("text", "multimodal_text", None)
_RECORDINGS = ("audio_asset_pointer", "real_time_user_audio_video_asset_pointer")


def prompt_parts(text: str) -> list[Part]:
    # A prompt has markers only where the person pasted an answer into it.
    return [Text(without_markers(text) if "\ue200" in text else text)] if text.strip() else []


def answer_parts(
    text: str, metadata: Json, listed: list[Source], notices: list[Notice]
) -> tuple[list[Part], list[str]]:
    """The parts of an answer's text, and the paths of the sandbox files that it links to."""
    gaps: list[Part] = []
    paths: list[str] = []
    if "model_dil_v2" in metadata and (fallback := as_str(dig(metadata, "model_dil_v2", "fallbackMarkdown"))):
        text = fallback
    elif components.is_components(text):
        if components.is_scripted(text):
            gaps.append(Gap(Notice("unsupported_content", "component")))
        text = components.flatten_components(text)

    def edit(text: str) -> str:
        text, paths[:] = unlink_sandbox(components.without_writing_fences(text))
        return text

    return resolve_markers(text, metadata, listed, notices, edit) + gaps, paths


class Contents:
    """Reads the shown messages of one conversation."""

    def __init__(self, files: Files, notices: list[Notice]) -> None:
        self._files = files
        self._notices = notices

    def parts(self, node: Message, content: Json, metadata: Json) -> list[Part]:
        if text := only_text(content, metadata):
            return self._words(node, text, metadata)
        content_type = content.get("content_type")
        text = text_of(content)
        if content_type == "system_error":
            return [Gap(Notice("platform_error", (text or as_str(content.get("name")))[:200]))]
        if content_type == "code":
            language = as_str(content.get("language")).replace("unknown", "")
            return [Text(fenced(without_markers(text), language))] if text.strip() else []
        attached = as_dicts(metadata.get("attachments"))
        uploads = {as_str(entry.get("id")) or f"/{n}": entry for n, entry in enumerate(attached)}
        items = as_list(content.get("parts"))
        parts: list[Part] = []
        # The strings count as one text, since citations' offsets do; it stands where the first one does.
        first = next((index for index, item in enumerate(items) if isinstance(item, str)), 0)
        for item in as_dicts(items[:first]):
            parts += self._object(node, item, uploads, metadata)
        parts += self._words(node, text, metadata)
        for item in as_dicts(items[first:]):
            parts += self._object(node, item, uploads, metadata)
        parts += [self._files.part(file_id, entry) for file_id, entry in uploads.items()]
        if content_type not in WORDS:
            parts.append(Gap(Notice("unknown_content", as_str(content_type))))
        if not parts and any(dig(item, "content_type") in _RECORDINGS for item in items):
            parts.append(Gap(Notice("missing_file", "voice recording")))
        return parts

    def pictures(self, content: Json, metadata: Json) -> list[Part]:
        """What a tool drew: generated pictures and the interpreter's charts."""
        caption = as_str(metadata.get("image_gen_title"))
        items = as_dicts(content.get("parts"))
        charts = as_dicts(dig(metadata, "aggregate_result", "messages"))
        return [
            *(
                self._files.picture(i, {}, caption)
                for i in items
                if i.get("content_type") == "image_asset_pointer"
            ),
            *(
                self._files.part(pointer_id(chart.get("image_url")), {}, "chart", "image/png")
                for chart in charts
                if chart.get("message_type") == "image"
            ),
        ]

    def _words(self, node: Message, text: str, metadata: Json) -> list[Part]:
        if node.role == "user":
            return prompt_parts(text)
        parts, paths = answer_parts(text, metadata, node.sources, self._notices)
        return [*parts, *map(self._files.from_sandbox, paths)] if paths else parts

    def _object(self, node: Message, item: Json, uploads: dict[str, Json], metadata: Json) -> list[Part]:
        content_type = item.get("content_type")
        if content_type == "image_asset_pointer":
            described = uploads.pop(pointer_id(item.get("asset_pointer")), {})
            return [self._files.picture(item, described, as_str(metadata.get("image_gen_title")))]
        if content_type in _RECORDINGS:
            return [*self._recordings(item)]
        if content_type == "audio_transcription" or isinstance(item.get("text"), str):
            return self._words(node, as_str(item.get("text")), {})
        if file_id := pointer_id(item.get("asset_pointer")):
            return [self._files.part(file_id, uploads.pop(file_id, {}))]
        return [Gap(Notice("unknown_content", as_str(content_type)))]

    def _recordings(self, item: Json) -> list[Image | Attachment]:
        """Most recordings are not exported. Their words are, so an absent one is no loss to report."""
        pointers = [
            ("voice", item),
            ("voice", item.get("audio_asset_pointer")),
            ("video", item.get("video_container_asset_pointer")),
            *(("frame", frame) for frame in as_list(item.get("frames_asset_pointers"))),
        ]
        ids = [(name, pointer_id(as_dict(pointer).get("asset_pointer"))) for name, pointer in pointers]
        return [self._files.part(id_, {}, name) for name, id_ in ids if self._files.find(id_)]
