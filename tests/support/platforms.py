"""An export of every platform: the invented ones in tests/readers/invented, and the public samples."""

import csv
import io
import json
from pathlib import Path

import pytest

from tests.support.samples import SAMPLES, sample_params

INVENTED = Path(__file__).resolve().parents[1] / "readers" / "invented"
PLATFORMS = sorted(folder.name for folder in INVENTED.iterdir())

EVERY_EXPORT = [
    *(
        pytest.param(path, id=f"invented/{path.parent.name}/{path.name}")
        for path in sorted(INVENTED.glob("*/*"))
    ),
    *sample_params("*/*"),
]

# Of a large data set, these many and the longest of the rest stand for all.
_CONVERSATIONS = 8


def exports_of(platform):
    return sorted([*INVENTED.glob(f"{platform}/*"), *SAMPLES.glob(f"{platform}/*")])


def load(path):
    """A file as JSON values. A CSV is a list of rows, and HTML a list of the stretches between its tags."""
    text = path.read_text(encoding="utf-8-sig")
    if path.suffix == ".jsonl":
        return [json.loads(line) for line in text.split("\n") if line.strip()]
    if path.suffix == ".csv":
        return list(csv.reader(io.StringIO(text)))
    if path.suffix == ".html":
        return text.split("<")
    value = json.loads(text)
    if isinstance(value, list) and len(value) > _CONVERSATIONS:
        return [*value[:_CONVERSATIONS], max(value[_CONVERSATIONS:], key=lambda item: len(str(item)))]
    return value


def dump(value, path, sort_keys=False):
    """The bytes of what `load` gave for `path`, however it has been changed since."""
    if path.suffix == ".jsonl":
        return "".join(json.dumps(line, sort_keys=sort_keys) + "\n" for line in value).encode()
    if path.suffix == ".csv":
        text = io.StringIO()
        csv.writer(text).writerows(row if isinstance(row, list) else [row] for row in value)
        return text.getvalue().encode()
    if path.suffix == ".html":
        return "<".join(map(str, value)).encode()
    return json.dumps(value, sort_keys=sort_keys).encode()
