"""The account export of grok.com, in which every message is a "response"."""

from chatbinder.files import File, FileIndex
from chatbinder.intake.layout import Places
from chatbinder.model import Attachment, Conversation, Gap, Image, Message, Notice, Part, Source
from chatbinder.readers.grok.answers import answer_parts
from chatbinder.readers.grok.steps import steps_of
from chatbinder.readers.reader import Json, Origin, Reader
from chatbinder.readers.shared.assemble import assemble
from chatbinder.readers.shared.citations import Piece
from chatbinder.readers.shared.fields import as_dict, as_dicts, as_list, as_str, dig, embedded_json
from chatbinder.readers.shared.files import file_part, sniff
from chatbinder.readers.shared.ordering import linked_or_timed
from chatbinder.readers.shared.parts import text_parts
from chatbinder.readers.shared.sources import distinct, source_of, web_source
from chatbinder.readers.shared.times import parse_time
from chatbinder.readers.shared.tree import grow


def post_sources(ids: object) -> list[Source]:
    posts = filter(str.isalnum, map(as_str, as_list(ids)))
    return [Source(f"https://x.com/i/status/{id_}", f"x.com/i/status/{id_}") for id_ in posts]


def _read(record: Json, origin: Origin) -> Conversation:
    about = as_dict(record.get("conversation"))
    id_ = as_str(about.get("id")) or as_str(about.get("conversation_id"))
    responses = [as_dict(item.get("response")) or item for item in as_dicts(record.get("responses"))]
    ordered, notices = linked_or_timed([(_bare_node(response), response) for response in responses])
    for node, response in ordered:
        text = as_str(response.get("message"))
        is_user = node.role == "user"
        node.parts = (
            text_parts(text) if is_user else _Answer(node, response, origin.index, notices).parts(text)
        )
        uploads = filter(None, map(as_str, as_list(response.get("file_attachments"))))
        node.parts += [_upload(_asset(origin.index, asset_id)) for asset_id in uploads]
    return assemble(
        "grok",
        id_,
        as_str(about.get("title")).strip(),
        grow((node for node, _ in ordered), as_str(about.get("leaf_response_id"))),
        created=parse_time(about.get("create_time")),
        updated=parse_time(about.get("modify_time")),
        url=f"https://grok.com/c/{id_}" if id_ else "",
        starred=bool(about.get("starred")),
        notices=notices,
    )


def _bare_node(response: Json) -> Message:
    id_ = as_str(response.get("_id")) or as_str(response.get("response_id"))
    parent = as_str(response.get("parent_response_id")) or None
    time = parse_time(response.get("create_time"))
    sender = as_str(response.get("sender")).strip()
    if sender.lower() == "human":
        return Message(id_, "user", [], parent, time)
    model = (
        response.get("model")
        or dig(response, "metadata", "request_metadata", "resolved_model")
        or dig(response, "metadata", "requestModelDetails", "modelId")
        or (sender if sender.lower().startswith("grok") else "")
    )
    return Message(id_, "assistant", [], parent, time, as_str(model))


def _asset(index: FileIndex, asset_id: str) -> File | None:
    return next((file for file in index.under(asset_id) if file.name.startswith("content")), None)


def _upload(file: File | None) -> Image | Attachment | Gap:
    """Assets have lost their names and types."""
    if file is None:
        return Gap(Notice("missing_file", "upload"))
    ending = sniff(file).partition("/")[2]
    return file_part(f"upload.{ending}" if ending.isalnum() else "upload", file)


class _Answer:
    def __init__(self, node: Message, response: Json, index: FileIndex, notices: list[Notice]) -> None:
        self._node, self._response, self._index, self._notices = node, response, index, notices
        cards = map(as_dict, map(embedded_json, as_list(response.get("card_attachments_json"))))
        self._cards = {as_str(card.get("id")): card for card in cards if card.get("id")}
        self._cited = as_dicts(response.get("cited_web_search_results"))
        hits = (*as_dicts(response.get("web_search_results")), *self._cited)
        self._titles = {as_str(hit.get("url")): as_str(hit.get("title")) for hit in hits}
        self._drawn: set[str] = set()

    def parts(self, text: str) -> list[Part]:
        response, node = self._response, self._node
        parts = answer_parts(node, text, self._card)
        for url in map(as_str, as_list(response.get("generated_image_urls"))):
            parts += [] if url in self._drawn else [self._generated(url, as_str(response.get("query")))]
        node.sources += distinct(map(source_of, self._cited))
        node.sources += post_sources(response.get("xpost_ids"))
        if not parts and not response.get("file_attachments"):
            parts = [Gap(Notice("platform_error" if response.get("error") else "no_answer"))]
        return [*steps_of(response), *parts]

    def _card(self, attributes: dict[str, str]) -> list[Piece]:
        card = self._cards.get(attributes.get("card_id", ""), {})
        if chunk := as_dict(card.get("image_chunk")):
            prompt = as_str(card.get("prompt") or dig(chunk, "imagePrompt", "prompt") or chunk.get("prompt"))
            return [self._generated(as_str(chunk.get("imageUrl")), prompt)]
        if image := as_dict(card.get("image")):
            url = as_str(image.get("original") or image.get("link") or image.get("thumbnail"))
            page = web_source(url, as_str(image.get("title")))
            return [Image(alt=page.title, url=page.url) if page else Image("image")]
        url = as_str(card.get("url"))
        if source := web_source(url, self._titles.get(url) or as_str(card.get("title"))):
            return [source]
        if "image" in attributes.get("type", ""):
            return [Image("image")]
        if card:
            return [Gap(Notice("unsupported_content", as_str(card.get("cardType") or card.get("type"))))]
        self._notices.append(Notice("unresolved_citation"))
        return []

    def _generated(self, url: str, prompt: str) -> Image:
        """The address is a storage key that needs a login. Its last folder is the asset's id."""
        self._drawn.add(url)
        folder = url.rpartition("/")[0].rpartition("/")[2]
        file = _asset(self._index, folder) if folder else None
        return Image("image", prompt, file.ref if file else None)


ACCOUNT = Reader(
    "grok",
    lambda value: "conversation" in value and "responses" in value,
    _read,
    wrapper="conversations",
    places=Places(uploads="prod-mc-asset-server/", account=r"prod-mc-[\w-]+\.json$"),
)
