"""The rules of EPUB that epubcheck holds a book to, checked without Java."""

import io
import zipfile
from dataclasses import replace

import pytest
from lxml import etree

from chatbinder.model import FileRef, Image
from chatbinder.transcript.turns import Given
from tests.support.office import members
from tests.support.showcase import picture, showcase
from tests.support.writing import talk, write

HOSTILE = talk("<script>&nbsp;]]>\x00", "# <b x='\"'>[^1]\n\n[^1]: a\n\n---\na\nb", title='<&">')


def book(*transcripts, **choices):
    data, _ = write("epub", *transcripts, **choices)
    return {name.removeprefix("EPUB/"): content for name, content in members(data).items()}


def found(parts, name, tag):
    return list(etree.fromstring(parts[name]).iter(f"{{*}}{tag}"))


def contents(parts):
    return ["".join(link.itertext()) for link in found(parts, "contents.xhtml", "a")]


def test_the_file_starts_with_its_media_type():
    data, _ = write("epub", talk("a"))
    assert data[30:58] == b"mimetypeapplication/epub+zip"
    assert zipfile.ZipFile(io.BytesIO(data)).testzip() is None


@pytest.mark.parametrize("preset", ["transcript", "clean", "record"])
@pytest.mark.parametrize("combine", [False, True])
def test_every_file_is_declared_and_every_link_arrives(preset, combine):
    parts = book(showcase(), *[HOSTILE] * combine, preset=preset, combine=combine, contents=True)
    items = {item.get("href"): item for item in found(parts, "book.opf", "item")}
    assert parts.keys() - items.keys() == {"mimetype", "META-INF/container.xml", "book.opf"}
    targets, links = set(items), set()
    for name in (name for name in items if name.endswith(".xhtml")):
        assert (items[name].get("properties") == "mathml") == bool(found(parts, name, "math"))
        ids = [node.get("id") for node in found(parts, name, "*") if node.get("id")]
        assert len(ids) == len(set(ids))
        targets |= {f"{name}#{each}" for each in ids}
        addresses = (node.get("href") or node.get("src") or "" for node in found(parts, name, "*"))
        links |= {name * each.startswith("#") + each for each in addresses if each and ":" not in each}
    assert len(links) > 3
    assert links <= targets
    assert not any(word in parts["book.css"] for word in (b"unicode-bidi", b":is(", b"var(--design"))


def test_contents_list_the_prompts_under_each_conversation():
    one, two = talk("Which knot?", "a", "Why?", "b", title="One"), talk("How high?", title="Two")
    assert contents(book(one)) == ["Which knot?", "Why?"]
    assert contents(book(one, two, combine=True)) == ["One", "Which knot?", "Why?", "Two", "How high?"]


def test_the_same_input_gives_the_same_bytes_and_another_has_its_own_identifier():
    assert write("epub", showcase())[0] == write("epub", showcase())[0]
    assert len({found(book(talk(text)), "book.opf", "identifier")[0].text for text in "ab"}) == 2


def test_a_picture_is_kept_once_and_webp_becomes_png():
    kinds = [Image("a", "Kite", FileRef.of("a", picture(kind))) for kind in ("JPEG", "JPEG", "WEBP")]
    parts = book(talk(kinds))
    assert [name.rpartition(".")[2] for name in parts if name.startswith("pictures/")] == ["jpeg", "png"]
    assert [image.get("alt") for image in found(parts, "chapter1.xhtml", "img")] == ["Kite"] * 3


def test_addresses_are_well_formed_or_no_links():
    parts = book(talk("?", "[a](https://example.org/a|b?c=1&d) [b](https://example.org:99999/)"))
    assert [link.get("href") for link in found(parts, "chapter1.xhtml", "a")] == [
        "https://example.org/a%7Cb?c=1&d",
        None,
    ]


def test_content_alone_names_neither_the_chat_nor_the_program():
    transcript = replace(talk("", "Tie it."), title="Essay", given=Given(title="Essay", author="Ada"))
    parts = book(transcript, preset="clean")
    assert [found(parts, "book.opf", tag)[0].text for tag in ("title", "creator")] == ["Essay", "Ada"]
    assert contents(parts) == ["Essay"]
    assert b"chatbinder" not in b"".join(parts.values()).lower()
