"""The hatch build hook: puts the Word writer's reference documents in the wheel."""

import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ReferenceDocumentHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        # The design is read from the engine, whose dependencies are not installed while a wheel is built.
        # Bare packages keep their __init__ from importing them.
        for name in ("chatbinder", "chatbinder.markup", "chatbinder.writers.docx"):
            package = ModuleType(name)
            package.__path__ = [str(root.joinpath("app", *name.split(".")))]
            sys.modules.setdefault(name, package)
        sys.path.insert(0, str(root / "build"))
        from reference_docx import write_references

        # Git ignores these files, and so would hatch.
        build_data["artifacts"] += [
            f"/{path.relative_to(root.resolve()).as_posix()}" for path in write_references()
        ]
