import io

from PIL import Image

from chatbinder.markup.tree import Picture
from chatbinder.writers.typeset.redraw import as_png


def webp():
    drawing, data = Image.new("RGBA", (64, 40)), io.BytesIO()
    drawing.paste((200, 30, 30, 255), (0, 0, 32, 40))
    drawing.save(data, "webp", lossless=True)
    return data.getvalue()


def test_a_picture_keeps_its_size_colours_and_transparency():
    picture = as_png(Picture(webp(), "webp", 64, 40, "Half red"))
    drawing = Image.open(io.BytesIO(picture.data))
    assert (drawing.format, drawing.size, picture.width, picture.alt) == ("PNG", (64, 40), 64, "Half red")
    assert drawing.getpixel((10, 10)) == (200, 30, 30, 255)
    assert drawing.getpixel((50, 10))[3] == 0


def test_a_damaged_picture_gives_none():
    assert as_png(Picture(webp()[:26], "webp", 64, 40, "")) is None
