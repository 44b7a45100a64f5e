"""What Grok did before it answered: its reasoning and its tool calls."""

from chatbinder.model import Part, Thinking, ToolCall
from chatbinder.readers.grok.answers import RENDER, TOOL_CARD
from chatbinder.readers.reader import Json
from chatbinder.readers.shared.fields import as_dict, as_dicts, as_list, as_str
from chatbinder.readers.shared.sources import page_list
from chatbinder.readers.shared.tool_calls import tool_call

_SEARCH = "web_search"
_NOT_REASONING = ("tool_usage_card", "raw_function_result", "final")


def steps_of(response: Json) -> list[Part]:
    steps = [_tagged(step) for step in as_dicts(response.get("steps"))]
    agents = as_dicts(response.get("agent_thinking_traces"))
    # The same reasoning can be in all three places.
    copies = [
        [as_str(response.get("thinking_trace"))],
        [as_str(agent.get("thinking_trace")) for agent in agents],
        [text for step in steps for tag, text in step.items() if tag not in _NOT_REASONING],
    ]
    traces = ([RENDER.sub("", TOOL_CARD.sub("", text)).strip() for text in copy] for copy in copies)
    thinking = next(filter(any, traces), [])
    calls = [call for step in steps for call in _step_calls(step)]
    if not calls:
        calls = _calls_in([*next(filter(any, copies), []), as_str(response.get("message"))])
    if hits := page_list(as_dicts(response.get("web_search_results"))):
        search = next((call for call in calls if call.name == _SEARCH), None)
        if search is None:
            calls.append(search := ToolCall(_SEARCH))
        search.output = hits
    reasoning = [Thinking("\n\n".join(filter(None, thinking)))] if thinking else []
    return [*reasoning, *calls]


def _tagged(step: Json) -> dict[str, str]:
    texts = as_dict(step.get("tagged_text"))
    order = [*map(as_str, as_list(step.get("tag_order"))), *sorted(texts)]
    return {tag: as_str(texts.get(tag)) for tag in order}


def _step_calls(step: dict[str, str]) -> list[ToolCall]:
    calls = _calls_in(list(step.values()))
    if calls:
        calls[-1].output = step.get("raw_function_result", "")
    return calls


def _calls_in(texts: list[str]) -> list[ToolCall]:
    return [_call(card) for text in texts for card in TOOL_CARD.findall(text)]


def _call(card: str) -> ToolCall:
    name, arguments = (
        card.partition(f"<xai:{tag}>")[2].partition(f"</xai:{tag}>")[0].strip()
        for tag in ("tool_name", "tool_args")
    )
    return tool_call(name, arguments.removeprefix("<![CDATA[").removesuffix("]]>"))
