"""One field of `Options` makes a flag and a control."""

from dataclasses import dataclass
from typing import Literal

import pytest

from assemble.declared import declared
from chatbinder import options
from chatbinder.cli.arguments import build_parser, given_options
from chatbinder.options import Options, option


@dataclass(frozen=True, kw_only=True)
class More(Options):
    margin: int = option(0, "documents", "in millimetres", formats=("docx", "typeset"))
    tone: Literal["plain", "warm"] = option("plain", "documents", "of the colours")
    logo: bytes = option(b"", "documents", "a picture")


@pytest.fixture(autouse=True)
def more_options(monkeypatch):
    monkeypatch.setattr(options, "Options", More)


def given(*flags):
    return given_options(build_parser().parse_args(["export.zip", *flags]))


def test_only_flags_that_are_given_count_even_at_their_default():
    assert given() == {}
    assert given("--times", "--redact-word", "Ines") == {"times": True, "redact_words": ("Ines",)}


def test_a_new_field_is_a_flag(tmp_path):
    (logo := tmp_path / "logo.png").write_bytes(b"\x89PNG")
    flags = "--margin", "12", "--tone", "Warm", "--logo", str(logo)
    assert given(*flags) == {"margin": 12, "tone": "warm", "logo": b"\x89PNG"}


@pytest.mark.parametrize(
    ("flag", "value"), [("--margin", "-1"), ("--tone", "loud"), ("--logo", "absent.png")]
)
def test_a_wrong_value_is_named(flag, value, capsys):
    with pytest.raises(SystemExit):
        given(flag, value)
    assert value in capsys.readouterr().err


def test_a_new_field_reaches_the_page():
    source = "".join(declared().split())
    assert 'margin:0,tone:"plain",logo:""' in source
    assert '"formats":["docx","pdf","png"]' in source
    assert '["warm","options.tone_warm"]' in source
