"""What someone who opens a file would see, by a reader that shares nothing with its writer."""

import csv
import io
import json
from html import escape

from bs4 import BeautifulSoup
from lxml import etree
from markdown_it import MarkdownIt
from PIL import Image

from tests.support.office import members, open_docx, open_odt
from tests.support.pdfs import Pdf

_LINK = "{http://www.w3.org/1999/xlink}href"


def _page(markup):
    page = BeautifulSoup(markup, "lxml")
    for hidden in page.select("head, script, style, textarea, template, [hidden], details:not([open])"):
        hidden.decompose()
    return page.get_text()


def _markdown(data):
    viewer = MarkdownIt("commonmark", {"maxNesting": 200})
    # The rest of a fence's first line is in the file, though few viewers show it.
    viewer.add_render_rule("fence", lambda _, tokens, at, *__: escape(tokens[at].info + tokens[at].content))
    return _page(viewer.render(data.decode()))


def _docx(data):
    return "".join(node.text or "" for node in open_docx(data).element.body.iter("{*}t"))


def _odt(data):
    open_odt(data)
    parts = members(data)
    content = etree.fromstring(parts["content.xml"])
    for formula in content.iter("{*}object"):
        name = formula.get(_LINK).strip("./")
        formula.text = "".join(etree.fromstring(parts[f"{name}/content.xml"]).itertext())
    return "".join(content.itertext())


def _epub(data):
    parts = members(data)
    package = etree.fromstring(parts["EPUB/book.opf"])
    paths = {item.get("id"): item.get("href") for item in package.iter("{*}item")}
    pages = (parts[f"EPUB/{paths[entry.get('idref')]}"] for entry in package.iter("{*}itemref"))
    return "".join(text for page in pages for text in etree.fromstring(page).find("{*}body").itertext())


def _csv(data):
    rows = list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), strict=True))
    assert len(set(map(len, rows))) == 1
    return " ".join(cell for row in rows for cell in row)


def _messages(messages):
    return " ".join(f"{message['role'].title()} {message['content']}" for message in messages)


def _png(data):
    Image.open(io.BytesIO(data)).load()
    return ""


READERS = {
    "md": _markdown,
    "html": lambda data: _page(data.decode()),
    "txt": bytes.decode,
    "docx": _docx,
    "odt": _odt,
    "epub": _epub,
    "pdf": lambda data: Pdf(data).text,
    "png": _png,
    "csv": _csv,
    "json": lambda data: _messages(json.loads(data)["messages"]),
    "messages": lambda data: _messages(json.loads(data)),
    "jsonl": lambda data: "\n".join(_messages(json.loads(line)["messages"]) for line in data.splitlines()),
}
