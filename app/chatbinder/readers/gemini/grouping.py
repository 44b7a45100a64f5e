"""From the log's flat activities to one record per conversation.

A record is {"id", "linked", "turns"}. A turn holds an Activity's fields, with `prompt` in place of its title,
and the `canvases`, and number of `skipped` events, that were nearest to it in time.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator

from chatbinder.readers.gemini.activity import Activity
from chatbinder.readers.gemini.verbs import prompt_finder
from chatbinder.readers.reader import Json
from chatbinder.readers.shared.ordering import QUIET_SECONDS

_CANVAS_TITLE = re.compile(r"Created Gemini Canvas(?:\stitled\s?)?")
_BOOKKEEPING = re.compile(
    r"(?:Used|Selected preferred draft|Gave feedback|Answered survey|Cleared previous)\b"
)


def conversations(activities: Iterable[Activity]) -> Iterator[Json]:
    ordered = _oldest_first(list(activities))
    find_prompt = prompt_finder([activity.title for _, activity in ordered if activity.answers])
    has_verb = any(find_prompt(activity.title) is not None for _, activity in ordered)
    turns: list[Json] = []
    events: list[tuple[float, Activity]] = []
    for clock, activity in ordered:
        prompt = find_prompt(activity.title)
        if prompt is None and _is_event(activity, has_verb):
            events.append((clock, activity))
        else:
            turns.append(_turn(clock, activity, activity.title if prompt is None else prompt))
    _attach(events, turns)
    linked: defaultdict[str, list[Json]] = defaultdict(list)
    for turn in turns:
        for chat in turn["chats"]:
            linked[chat].append(turn)
    for chat, its_turns in linked.items():
        yield {"id": chat, "linked": True, "turns": its_turns}
    for sitting in _sittings([turn for turn in turns if not turn["chats"]]):
        # The second of the first prompt is the same in the next export, and in its other format.
        began = sitting[0]["time"]
        yield {"id": f"at-{int(began)}" if began else "", "linked": False, "turns": sitting}


def _is_event(activity: Activity, has_verb: bool) -> bool:
    """Lacking the verb marks an event only where the log's prompts have one. In doubt, it is a prompt."""
    if activity.answers:
        return False
    is_named = not activity.title or "Canvas" in activity.title or _BOOKKEEPING.match(activity.title)
    return bool(is_named) or (has_verb and not activity.chats)


def _oldest_first(activities: list[Activity]) -> list[tuple[float, Activity]]:
    """The log runs newest first. An activity with no readable time keeps its place beside its neighbour."""
    clock = next((activity.clock for activity in reversed(activities) if activity.clock), 0.0)
    timed = [(clock := activity.clock or clock, activity) for activity in reversed(activities)]
    return sorted(timed, key=lambda pair: pair[0])


def _turn(clock: float, activity: Activity, prompt: str) -> Json:
    return {
        "prompt": prompt,
        "time": activity.time,
        "clock": clock,
        "subtitles": [[text, address] for text, address in activity.subtitles if address],
        "answers": activity.answers,
        "chats": activity.chats,
        "previews": activity.previews,
        "files": activity.files,
        "unread_time": activity.unread_time,
        "guessed_zone": activity.guessed_zone,
        "canvases": [],
        "skipped": 0,
    }


def _attach(events: list[tuple[float, Activity]], turns: list[Json]) -> None:
    """A canvas has no link to its conversation, so it goes to the nearest prompt."""
    if not turns:
        turns += [_turn(clock, event, "") for clock, event in events if "Canvas" in event.title]
    clocks = [turn["clock"] for turn in turns]
    for clock, event in events if turns else ():
        after = bisect_left(clocks, clock)
        nearest = min(turns[max(after - 1, 0) : after + 1], key=lambda turn: abs(turn["clock"] - clock))
        if _BOOKKEEPING.match(event.title):
            continue
        if "Canvas" in event.title:
            # In the HTML form, nothing but a line break parts the title from the document.
            title, _, rest = event.title.partition("\n")
            text = event.subtitles[0][0] if event.subtitles and not rest else rest
            nearest["canvases"].append([_CANVAS_TITLE.sub("", title).strip(), text])
        elif event.title:
            nearest["skipped"] += 1


def _sittings(turns: list[Json]) -> list[list[Json]]:
    sittings: list[list[Json]] = []
    for turn in turns:
        if not sittings or _is_pause(sittings[-1][-1], turn):
            sittings.append([])
        sittings[-1].append(turn)
    return sittings


def _is_pause(before: Json, after: Json) -> bool:
    if not after["clock"]:
        # No date in the log could be read, but a change of day still shows in their text.
        return bool(_day(before["unread_time"]) != _day(after["unread_time"]))
    return bool(after["clock"] - before["clock"] > QUIET_SECONDS)


def _day(printed: str) -> str:
    return re.sub(r"\d\d?:\d\d.*", "", printed)
