"""What the page can ask for: each `@handler` of each module here. All of them are imported at the start."""

from importlib import import_module
from pkgutil import iter_modules

from worker.calls import HANDLERS

__all__ = ["HANDLERS"]

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
