"""Keeps the lexers of rarer programming languages out of the first download."""

import re

from assemble.cache import Files

_FOLDER = "pygments/lexers/"
# Pygments' modules for the languages that chats mostly hold, and for those of the example.
_COMMON = """__init__ _mapping c_cpp configs css data diff dotnet go html javascript jsx jvm make markup php
python r ruby rust shell special sql"""
_IMPORT = re.compile(
    r"(?m)^\s*(?:from pygments\.lexers\.(\w+) import|from pygments\.lexers import ([\w, ]+))"
)


def split_lexers(libraries: Files) -> tuple[Files, Files]:
    """The libraries with the common lexers and all that those import, and the rest."""
    kept, pending = set(), _COMMON.split()
    while pending:
        name = f"{_FOLDER}{pending.pop()}.py"
        if name in libraries and name not in kept:
            kept.add(name)
            for found in _IMPORT.findall(libraries[name].decode()):
                pending += re.findall(r"\w+", " ".join(found))
    rare = {name: data for name, data in libraries.items() if name.startswith(_FOLDER) and name not in kept}
    return {name: data for name, data in libraries.items() if name not in rare}, rare
