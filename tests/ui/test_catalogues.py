"""The page's words, and the facts that its markup repeats from the engine."""

import re
from pathlib import Path

from bs4 import BeautifulSoup

from assemble.declared import declared
from chatbinder.locales import labels
from chatbinder.writers.registry import FORMATS

ROOT = Path(__file__).parents[2]
UI = ROOT / "app" / "ui"
MARKUP = (ROOT / "index.html").read_text("utf-8")
PAGE = BeautifulSoup(MARKUP, "html.parser")
SOURCES = [path for path in UI.rglob("*.js") if path.parent.name != "engine" and path.name != "declared.js"]
SCRIPTS = "\n".join([declared(), *(path.read_text("utf-8") for path in SOURCES)])


ENGLISH = labels.catalogue("en", "page")


def test_the_keys_in_use_are_the_keys_in_the_catalogue():
    groups = "|".join({key.partition(".")[0] for key in ENGLISH})
    used = set(re.findall(rf'"((?:{groups})\.\w+)"', MARKUP + SCRIPTS))
    assert used - set(ENGLISH) == set()
    stems = tuple(re.findall(rf"`((?:{groups})\.\w*)\$", SCRIPTS))
    assert {
        key for key in ENGLISH if key.removesuffix(".one") not in used and not key.startswith(stems)
    } == set()


def test_the_english_that_paints_first_is_the_catalogues():
    painted = {element["data-t"]: element.text for element in PAGE.select("[data-t]") if element.text}
    assert "welcome.title" in painted
    assert painted == {key: ENGLISH[key] for key in painted}


def test_each_format_has_a_name_and_each_guide_a_platform():
    assert {f"format.{name}" for name in FORMATS} <= set(ENGLISH)
    guides = {key.removeprefix("guide.") for key in ENGLISH if key.startswith("guide.")}
    assert guides - set(labels.PLATFORM_NAMES) == {"title", "other"}
