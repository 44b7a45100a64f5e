"""What holds for the export of any platform."""

import json
import re
from urllib.parse import unquote

import pytest

from tests.support.exporting import converted, documents, export_all, library_of
from tests.support.platforms import EVERY_EXPORT, dump, load
from tests.support.reading import zipped

EVERYTHING = {"reasoning": True, "tool_details": True, "instructions": True, "all_branches": True}
PRIVATE_MARKUP = re.compile(
    r"[\ue200-\ue20f]|\[citation:|\[\[\d+\]\]|<details type|<grok:|<command-|<local-command|<image>|[?&]sig="
)


def exported(path, format_name, sort_keys=False, **options):
    return export_all(library_of(dump(load(path), path, sort_keys)), format_name, **options)[0]


@pytest.mark.parametrize("path", EVERY_EXPORT)
def test_it_converts_whatever_the_order_of_its_keys_and_leaves_no_private_markup(path):
    files = documents(exported(path, "md", **EVERYTHING))
    assert files
    assert not any(PRIVATE_MARKUP.search(data.decode()) for data in files.values())
    assert documents(exported(path, "md", sort_keys=True, **EVERYTHING)) == files


@pytest.mark.parametrize("path", EVERY_EXPORT)
def test_its_messages_output_is_unchanged_when_read_and_written_again(path):
    for data in documents(exported(path, "messages")).values():
        assert converted(data, "messages") == data


@pytest.mark.parametrize("path", EVERY_EXPORT)
def test_its_json_output_reads_back_with_the_same_messages_and_pictures(path):
    files = exported(path, "json")
    assets = {name: data for name, data in files.items() if name.startswith("assets/")}
    for name, data in documents(files).items():
        again = export_all(library_of(zipped({name: data, **assets})), "json")[0]
        (second,) = documents(again).values()
        assert json.loads(second) == json.loads(data)
        for picture in re.findall(r"!\[[^\]]*\]\((assets/[^)]+)\)", data.decode()):
            assert again[unquote(picture)] == assets[unquote(picture)]


def test_a_claudius_file_keeps_storage_keys_odd_values_and_the_order_of_its_keys():
    attachment = {"size": "9", "name": None, "key": "k/1", "url": "https://store.test/1?sig=2"}
    messages = [
        {"role": 7, "id": "msg-1", "content": {"b": 1, "a": [None]}, "attachments": [attachment], "x": 0.1}
    ]
    saved = (json.dumps(messages, indent=2) + "\n").encode()
    assert converted(saved, "messages") == saved
