"""What the page can ask for. app/ui/protocol.js lists each method's parameters, result and events."""

from worker.calls import Handler
from worker.handlers import exporting, finding, opening, previewing

HANDLERS: dict[str, Handler] = {
    "example": opening.example,
    "add": opening.add,
    "clear": opening.clear,
    "troubles": opening.troubles,
    "overview": finding.overview,
    "find": finding.find,
    "keys": finding.keys,
    "snippets": finding.snippets,
    "warm": previewing.warm,
    "outline": previewing.outline,
    "turns": previewing.turns,
    "signed": exporting.signed,
    "copy": exporting.copy,
    "export": exporting.export,
}
