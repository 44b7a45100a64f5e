"""The calls of the embeddable menu."""

import json

from pyodide.ffi import JsException

from chatbinder.locales import Labels
from chatbinder.widget import widget_json, widget_markdown
from worker.calls import Call, Handler
from worker.clock import browser_clock


async def _markdown(call: Call) -> str:
    lang = call.params["lang"].replace("_", "-")
    try:
        clock = browser_clock(lang)
    except JsException:
        # A host's `lang` can be anything, and Intl refuses a malformed tag.
        clock = browser_clock("")
    return widget_markdown(json.loads(call.params["messages"]), Labels(lang), clock, call.params["now"])


async def _json(call: Call) -> str:
    return widget_json(json.loads(call.params["messages"]))


HANDLERS: dict[str, Handler] = {"markdown": _markdown, "json": _json}
