"""Writes the page's side of what is declared in Python or found in folders. Git ignores these files."""

import json
import re
from typing import Any

from assemble.protocol import protocol
from chatbinder.locales.labels import LANGUAGES, PLATFORM_NAMES, Labels, catalogue
from chatbinder.options import PRESET_CONTROLS, PRESET_FORMATS, PRESETS, Option, declared_options
from chatbinder.writers.registry import FORMATS
from toolchain import ROOT

UI = ROOT / "app" / "ui"
_SET_UP = re.compile(r"^export function setUp\(", re.MULTILINE)
# Where the page's control holds another kind of value than Python's field.
_PAGE_DEFAULTS = {"auto": "auto", "file": ""}


def generate() -> None:
    for name, text in {
        "protocol.d.ts": protocol(),
        "declared.js": declared(),
        "features.js": _features(),
    }.items():
        (UI / name).write_text(f"// Written by build/assemble/declared.py.\n{text}", "utf-8", newline="\n")


def declared() -> str:
    words, options = catalogue("en", "page"), declared_options()
    guides = {key: name for key, name in PLATFORM_NAMES.items() if f"guide.{key}" in words}
    tables = {
        "OPTIONS": [_control(option, words) for option in options],
        "FORMATS": [{"name": name, "typeset": format_.typeset} for name, format_ in FORMATS.items()],
        "PRESETS": [_preset(name) for name in PRESETS],
        "GUIDES": guides | {"other": "JSON, JSON Lines"},
        "LANGUAGES": {code: Labels(code)("language_name") for code in LANGUAGES},
    }
    defaults = "".join(f"  {option.name}: {_default(option)},\n" for option in options)
    lines = [f"export const {name} = {json.dumps(table, indent=1)};\n" for name, table in tables.items()]
    return "".join([*lines, f"export const DEFAULTS = {{\n{defaults}}};\n"])


def _preset(name: str) -> dict[str, Any]:
    kinds = {option.name: option.kind for option in declared_options()}
    sets = [
        [key, ("on" if value else "off") if kinds[key] == "auto" else value]
        for key, value in PRESETS[name].items()
    ]
    controls = PRESET_CONTROLS[name].split()
    return {"name": name, "sets": sets, "format": PRESET_FORMATS.get(name, ""), "controls": controls}


def _default(option: Option) -> str:
    value = json.dumps(_PAGE_DEFAULTS.get(option.kind, option.default))
    return f"/** @type {{string[]}} */ ({value})" if option.kind == "list" else value


def _control(option: Option, words: dict[str, str]) -> dict[str, Any]:
    def if_worded(key: str) -> str:
        return key if key in words else ""

    name = option.name
    choices = ("auto", "on", "off") if option.kind == "auto" else option.choices
    return {
        "name": name,
        "kind": option.kind,
        "group": option.group,
        "panel": option.panel,
        "remembered": option.remembered and option.kind != "file",
        "label": option.label or (f"options.{name}" if option.panel else ""),
        "hint": option.hint or if_worded(f"options.{name}_hint"),
        "excuse": if_worded(f"options.no_{name}"),
        "unless": option.unless,
        "needs": option.needs,
        "choices": [[choice, f"options.{name}_{choice}"] for choice in choices],
        "formats": [
            key
            for key, format_ in FORMATS.items()
            if not option.formats or any(one == key or getattr(format_, one, False) for one in option.formats)
        ],
    }


def _features() -> str:
    """Every module that exports a `setUp`, in the order of their paths."""
    paths = [
        path.relative_to(UI).as_posix()
        for path in UI.rglob("*.js")
        if _SET_UP.search(path.read_text("utf-8"))
    ]
    imports = [f'import {{ setUp as f{at} }} from "./{path}";\n' for at, path in enumerate(sorted(paths))]
    return f"{''.join(imports)}export const FEATURES = [{', '.join(f'f{at}' for at in range(len(paths)))}];\n"
