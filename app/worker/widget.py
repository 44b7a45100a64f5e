"""The calls of the embeddable menu."""

import json

from pyodide.ffi import JsException

from chatbinder.locales import Labels
from chatbinder.widget import widget_json, widget_markdown
from chatbinder.writers.writer import Need
from worker.calls import HANDLERS, Call, handler
from worker.clock import browser_clock

__all__ = ["HANDLERS"]


@handler
async def as_markdown(call: Call[None], messages: str, lang: str, now: float) -> str:
    lang = lang.replace("_", "-")
    await call.fetch(Need((Labels(lang).asset,)))
    try:
        clock = browser_clock(lang)
    except JsException:
        # A host's `lang` can be anything, and Intl refuses a malformed tag.
        clock = browser_clock("")
    return widget_markdown(json.loads(messages), Labels(lang), clock, now)


@handler
async def as_json(call: Call[None], messages: str) -> str:
    return widget_json(json.loads(messages))
