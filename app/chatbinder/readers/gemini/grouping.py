"""From the log's flat activities to one record per conversation: {"id", "linked", "turns"}."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from chatbinder.patterns import regex
from chatbinder.readers.gemini.activity import Activity
from chatbinder.readers.gemini.verbs import prompt_finder
from chatbinder.readers.reader import Json
from chatbinder.readers.shared.ordering import QUIET_SECONDS
from chatbinder.readers.shared.stretches import runs

_CANVAS_TITLE = regex(r"Created Gemini Canvas(?:\stitled\s?)?")
_BOOKKEEPING = regex(r"(?:Used|Selected preferred draft|Gave feedback|Answered survey|Cleared previous)\b")


def conversations(activities: Iterable[Activity]) -> Iterator[Json]:
    ordered = _oldest_first(list(activities))
    find_prompt = prompt_finder([activity.title for activity in ordered if activity.answers])
    has_verb = any(find_prompt(activity.title) is not None for activity in ordered)
    turns, events = [], []
    for activity in ordered:
        prompt = find_prompt(activity.title)
        if prompt is None and _is_event(activity, has_verb):
            events.append(activity)
        else:
            turns.append(activity if prompt is None else replace(activity, title=prompt))
    _attach(events, turns)
    linked: defaultdict[str, list[Activity]] = defaultdict(list)
    for turn in turns:
        for chat in turn.chats:
            linked[chat].append(turn)
    for chat, its_turns in linked.items():
        yield {"id": chat, "linked": True, "turns": its_turns}
    for sitting in runs((turn for turn in turns if not turn.chats), _is_pause):
        # The second of the first prompt is the same in the next export, and in its other format.
        began = sitting[0].time
        yield {"id": f"at-{int(began)}" if began else "", "linked": False, "turns": sitting}


def _is_event(activity: Activity, has_verb: bool) -> bool:
    """Lacking the verb marks an event only where the log's prompts have one. In doubt, it is a prompt."""
    if activity.answers:
        return False
    is_named = not activity.title or "Canvas" in activity.title or _BOOKKEEPING.match(activity.title)
    return bool(is_named) or (has_verb and not activity.chats)


def _oldest_first(activities: list[Activity]) -> list[Activity]:
    """The log runs newest first. An activity with no readable time keeps its place beside its neighbour."""
    activities.reverse()
    clock = next((activity.clock for activity in activities if activity.clock), 0.0)
    for activity in activities:
        clock = activity.clock = activity.clock or clock
    return sorted(activities, key=lambda activity: activity.clock)


def _attach(events: list[Activity], turns: list[Activity]) -> None:
    """A canvas has no link to its conversation, so it goes to the nearest prompt."""
    if not turns:
        turns += [replace(event, title="") for event in events if "Canvas" in event.title]
    clocks = [turn.clock for turn in turns]
    for event in events if turns else ():
        after = bisect_left(clocks, event.clock)
        nearest = min(turns[max(after - 1, 0) : after + 1], key=lambda turn: abs(turn.clock - event.clock))
        if _BOOKKEEPING.match(event.title):
            continue
        if "Canvas" in event.title:
            # In the HTML form, nothing but a line break parts the title from the document.
            title, _, rest = event.title.partition("\n")
            text = event.subtitles[0][0] if event.subtitles and not rest else rest
            nearest.canvases.append((_CANVAS_TITLE.sub("", title).strip(), text))
        elif event.title:
            nearest.skipped += 1


def _is_pause(before: Activity, after: Activity) -> bool:
    if not after.clock:
        # No date in the log could be read, but a change of day still shows in their text.
        return _day(before.unread_time) != _day(after.unread_time)
    return after.clock - before.clock > QUIET_SECONDS


def _day(printed: str) -> str:
    return re.sub(r"\d\d?:\d\d.*", "", printed)
