"""Each language's folder, read with nothing standing in for a gap."""

import json
import re
from pathlib import Path

import pytest
from babel import Locale
from babel.dates import format_date, format_time

from chatbinder import locales
from chatbinder.locales import LANGUAGES, Labels, labels, regional_clock
from chatbinder.locales.labels import CATALOGUES, catalogue, own_entries

FORMS = ("zero", "one", "two", "few", "many")
FORM = re.compile(rf"\.(?:{'|'.join(FORMS)})$")

each_language = pytest.mark.parametrize("language", LANGUAGES)


def entries(language):
    return {f"{name}:{key}": text for name in CATALOGUES for key, text in own_entries(language, name).items()}


ENGLISH = entries("en")
PLURALS = {key.removesuffix(".one") for key in ENGLISH if key.endswith(".one")}


def fields(text):
    return set(re.findall(r"\{\w+\}", text))


def locale_of(language):
    return Locale.parse(language, sep="-")


def counts_by_form(language):
    counts = {}
    for count in range(1000):
        counts.setdefault(locale_of(language).plural_form(count), []).append(count)
    return counts


@each_language
def test_a_language_has_every_entry_and_no_other(language):
    own, forms = entries(language), counts_by_form(language).keys() - {"other"}
    wanted = {key for key in ENGLISH if not FORM.search(key)}
    wanted |= {f"{key}.{form}" for key in PLURALS for form in forms}
    # Some languages have a form for fractions or millions alone.
    allowed = {f"{key}.{form}" for key in PLURALS for form in locale_of(language).plural_form.tags}
    assert (sorted(wanted - own.keys()), sorted(own.keys() - wanted - allowed)) == ([], [])
    assert all(text.strip() for text in own.values())


@each_language
def test_placeholders_are_those_of_the_english(language):
    counts = counts_by_form(language)
    for key, text in entries(language).items():
        expected = fields(ENGLISH.get(FORM.sub("", key), text))
        # A form for a single number may spell it out, and any may give a count that English leaves out.
        numbers = counts.get(key.rpartition(".")[2], ())
        # French "one" also covers 0, which an entry that English words without a number never has.
        is_single = len(numbers) <= 1 or (numbers == [0, 1] and "{count}" not in ENGLISH[key])
        if FORM.search(key) and (is_single or "{count}" not in expected):
            assert fields(text) | {"{count}"} == expected | {"{count}"}, key
        else:
            assert fields(text) == expected, key
        assert not re.search("[{}]", re.sub(r"\{\w+\}", "", text)), key


def test_only_the_page_has_plural_forms():
    assert {key.partition(":")[0] for key in PLURALS} == {"page"}


@each_language
def test_the_status_line_starts_with_its_number(language):
    for key, text in own_entries(language, "page").items():
        if start := {"status.all": "{count}", "status.some": "{matched}"}.get(FORM.sub("", key)):
            assert text.startswith(start), key


@each_language
def test_a_language_describes_itself(language):
    said, locale = Labels(language), locale_of(language)
    assert said.rtl == (locale.text_direction == "rtl")
    assert Labels(said("language_tag")).language == language
    assert said("user") != said("assistant")
    assert [Labels(code)("language_name") for code in LANGUAGES].count(said("language_name")) == 1


def test_english_stands_in_for_a_gap_but_lends_no_plural_form(tmp_path, monkeypatch):
    folders = {
        "en": {"a": "{count} kites", "a.one": "a kite", "b": "{count} knots", "b.one": "a knot", "c": "Line"},
        "xx": {"a": "{count} drakar"},
    }
    for language, words in folders.items():
        (tmp_path / language).mkdir()
        (tmp_path / language / "toys.json").write_text(json.dumps(words))
    monkeypatch.setattr(labels, "_FOLDER", tmp_path)
    assert catalogue("xx", "toys") == {
        "a": "{count} drakar",
        "b": "{count} knots",
        "b.=1": "a knot",
        "c": "Line",
    }


@each_language
def test_dates_are_written_in_each_language(language):
    clock = regional_clock(language, "UTC")
    written = clock.when(1767597720)
    day = format_date(clock.local(1767597720), "medium", locale_of(language))
    assert " ".join(day.split()) in written
    assert re.search(r"7[:.]22", written)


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


@pytest.mark.parametrize("region", ["en", "fi", "fr-CA", "zh-Hant", "yo"])
def test_every_minute_is_spelled_as_the_region_has_it(region):
    clock = regional_clock(region, "UTC")
    for seconds in range(0, 86_400, 7 * 60):
        spelled = format_time(clock.local(seconds).time(), "short", locale=region.replace("-", "_"))
        assert " ".join(spelled.split()) in clock.when(seconds)


def test_times_on_the_day_that_the_clocks_change_keep_their_own_offsets():
    clock, change = regional_clock("en-GB", "Europe/Berlin"), 1792890000
    assert [clock.when(change + hours * 3600) for hours in (-4, -0.5, 0.5, 22)] == [
        "24 Oct 2026, 23:00",
        "25 Oct 2026, 02:30",
        "25 Oct 2026, 02:30",
        "26 Oct 2026, 00:00",
    ]
