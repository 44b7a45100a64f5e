import re
from pathlib import Path

import pytest

from chatbinder import locales
from chatbinder.locales import LANGUAGES, regional_clock
from chatbinder.locales.labels import catalogue

NAMES = [path.stem for path in (Path(locales.__file__).parent / "en").glob("*.json") if "." not in path.stem]


def fields_by_key(language, name):
    return {key: set(re.findall(r"\{\w+\}", text)) for key, text in catalogue(language, name).items() if text}


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_no_catalogue_lacks_a_key_or_a_field(language, name):
    assert fields_by_key(language, name) == fields_by_key("en", name)


def test_every_notice_has_a_sentence():
    source = "".join(path.read_text("utf-8") for path in Path(locales.__file__).parents[2].rglob("*.py"))
    assert set(re.findall(r'(?:Notice|DrawingError|_warning)\(\s*"(\w+)"', source)) == set(
        catalogue("en", "notices")
    )


@pytest.mark.parametrize(
    ("region", "expected"),
    [("en", "Jan 5, 2026, 1:07 PM"), ("en-GB", "5 Jan 2026, 13:07"), ("tr", "5 Oca 2026 13:07")],
)
def test_dates_follow_the_region(region, expected):
    clock = regional_clock(region, "Asia/Kathmandu")
    assert (clock.when(1767597720), clock.offset(1767597720)) == (expected, "GMT+05:45")


def test_times_on_the_day_that_the_clocks_change_keep_their_own_offsets():
    clock, change = regional_clock("en-GB", "Europe/Berlin"), 1792890000
    assert [clock.when(change + hours * 3600) for hours in (-4, -0.5, 0.5, 22)] == [
        "24 Oct 2026, 23:00",
        "25 Oct 2026, 02:30",
        "25 Oct 2026, 02:30",
        "26 Oct 2026, 00:00",
    ]
