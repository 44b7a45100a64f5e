import io

import pytest
from PIL import Image, ImageColor

from chatbinder.writers import png
from chatbinder.writers.shared import design
from tests.support.fonts import typeset
from tests.support.writing import talk


def pictures(*said):
    files, notices = typeset("png", talk(*said))
    assert not notices
    return [Image.open(io.BytesIO(data)).convert("RGB") for data in files]


def colours(picture):
    return {colour for _, colour in picture.getcolors(1 << 24)}


def test_a_conversation_is_one_picture_as_tall_as_it_needs():
    (short,), (long,) = pictures("Hi", "Hello"), pictures("Hi", "Hello\n\n" * 60)
    assert short.width == long.width == 1080
    assert short.height < 700 < 2500 < long.height
    assert short.getpixel((0, 0)) == (255, 255, 255)
    assert colours(short) >= {
        ImageColor.getrgb(f"#{colour}") for colour in (design.USER_WASH, design.ASSISTANT)
    }


def test_emoji_are_in_colour():
    def is_green(picture):
        return any(green > max(red, blue) + 50 for red, green, blue in colours(picture))

    assert is_green(*pictures("🍀"))
    assert not is_green(*pictures("clover"))


@pytest.mark.parametrize(
    "said",
    [["Hello"] * 60, ["line\n" * 200], ["q", "# Far taller than it is guessed\n" * 50]],
    ids=["messages", "one block", "misjudged"],
)
def test_what_is_too_tall_to_open_is_split(monkeypatch, said):
    monkeypatch.setattr(png, "TALLEST_PIXELS", 2800)
    parts = pictures(*said)
    assert len(parts) > 1
    assert max(part.height for part in parts) <= 2800
