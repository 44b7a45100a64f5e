"""Python and the page take a tag for the same language."""

import json
import subprocess

import pytest

from chatbinder.cli.arguments import build_parser, options_from
from chatbinder.locales import LANGUAGES, Labels, language_of
from toolchain import ROOT

TAGS = {
    "zh": "zh zh-CN zh-SG zh-Hans zh-Hans-HK ZH_cn",
    "zh-Hant": "zh-TW zh-HK zh-MO zh-Hant zh-hant zh-Hant-CN zh_TW.UTF-8",
    "pt": "pt-BR pt-PT PT",
    "he": "he-IL iw iw-IL",
    "id": "in-ID",
    "fi": "fi fi-FI",
    "en": "en-GB en-US@posix",
    None: "fil fil-PH kok deutsch C * x-klingon",
}
CASES = {tag: language for language, tags in TAGS.items() for tag in tags.split()} | {"": None}


def test_python_resolves_tags():
    assert {tag: language_of(tag) for tag in CASES} == CASES


def test_the_page_resolves_tags():
    script = f"""import {{ languageOf }} from "{(ROOT / "app/ui/engine/tags.js").as_uri()}";
        const exists = (code) => {json.dumps(LANGUAGES)}.includes(code);
        console.log(JSON.stringify({json.dumps([*CASES])}.map((tag) => languageOf(tag, exists))))"""
    found = json.loads(subprocess.check_output(["node", "--input-type=module", "--eval", script]))
    assert dict(zip(CASES, found, strict=True)) == CASES


def options(tag):
    return options_from(build_parser().parse_args(["export.zip", "--list", "--language", tag]))


@pytest.mark.parametrize(
    ("tag", "system", "language", "region"),
    [
        ("DE", "de_AT.UTF-8", "de", "de_AT"),
        ("zh-hant", "zh_TW.UTF-8", "zh-Hant", "zh_TW"),
        ("zh", "zh_TW.UTF-8", "zh", ""),
        ("fi", "fil_PH.UTF-8", "fi", ""),
        ("pt-PT", "pt_BR.UTF-8", "pt", "pt-PT"),
        ("iw", "C", "he", ""),
    ],
)
def test_the_command_takes_a_tag_in_any_case(tag, system, language, region, monkeypatch):
    monkeypatch.setenv("LC_ALL", system)
    assert (options(tag).language, options(tag).region) == (language, region)


def test_the_command_refuses_a_language_that_it_lacks_and_lists_the_rest(capsys):
    with pytest.raises(SystemExit):
        options("fil")
    assert "zh-Hant" in capsys.readouterr().err
    assert Labels("fil").language == "en"
