"""The first pages, against the PDF that they stand for."""

import io

import msgspec
import pypdfium2
import pytest
from PIL import Image, ImageChops, ImageStat

from chatbinder.bundle.first_pages import Excerpt, FirstPages, abridged, first_pages_job
from chatbinder.bundle.rendering import Item, Order, decode_rendered, render_job
from chatbinder.jobs import Host
from chatbinder.options import Choice, Options
from tests.support.chatgpt import START, chat
from tests.support.exporting import library_of
from tests.support.fonts import font_folder

SAID = [f"Ines asks about knot {number}. " * (1 + number % 9) for number in range(200)]


def run(job, task, library):
    steps = job(msgspec.msgpack.encode(task), Host(library.files, (font_folder(),), system_fonts=False))
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value


def ink(picture):
    """Coarsely, and without the footer, whose number of pages differs."""
    return picture.convert("L").resize((100, 140), Image.BOX).crop((0, 0, 100, 130))


def distance(one, other):
    return ImageStat.Stat(ImageChops.difference(ink(one), ink(other))).mean[0]


@pytest.mark.parametrize(
    "choices",
    [{"redact": True, "redact_words": ("Ines",)}, {"preset": "record", "paper": "a5", "font": "serif"}],
)
def test_they_look_as_the_pdf_does_though_only_its_start_is_set(choices):
    library = library_of([chat(*SAID)])
    (key,) = library.entries
    omitted = frozenset(list(library.load(key).messages)[2:3])
    order = Order("pdf", Options(**choices), START, [Item(key, library.model(key), Choice(omitted=omitted))])
    items = [abridged(order.items[0], order.options, library.files.resolve)]
    assert len(items[0].model) < len(order.items[0].model)
    start = msgspec.structs.replace(order, items=items)
    pages = msgspec.msgpack.decode(run(first_pages_job, Excerpt(start, False), library), type=FirstPages)
    pdf = pypdfium2.PdfDocument(decode_rendered(run(render_job, order, library)).documents[0].data)
    assert (len(pages.pictures), pages.whole) == (3, False)
    for number, data in enumerate(pages.pictures):
        shown, printed = Image.open(io.BytesIO(data)), pdf[number].render(scale=4).to_pil()
        assert distance(shown, printed) < 1 < distance(shown, pdf[number + 1].render(scale=4).to_pil())
