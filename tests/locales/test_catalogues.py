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
    assert set(re.findall(r'Notice\(\s*"(\w+)"', source)) == set(catalogue("en", "notices"))


@pytest.mark.parametrize(
    ("region", "expected"),
    [("en", "Jan 5, 2026, 1:07 PM"), ("en-GB", "5 Jan 2026, 13:07"), ("tr", "5 Oca 2026 13:07")],
)
def test_dates_follow_the_region(region, expected):
    clock = regional_clock(region, "Asia/Kathmandu")
    assert (clock.when(1767597720), clock.offset(1767597720)) == (expected, "GMT+05:45")
