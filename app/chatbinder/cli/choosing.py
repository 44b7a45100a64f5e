"""Which conversations the flags ask for."""

import argparse
from collections.abc import Iterable

from chatbinder.api import Archive
from chatbinder.library import Query, Summary
from chatbinder.library.folding import fold
from chatbinder.library.overview import start_of_day
from chatbinder.library.query import ORDERS
from chatbinder.locales import PLATFORM_NAMES, Clock


def choose(
    archive: Archive, arguments: argparse.Namespace, clock: Clock
) -> tuple[list[Summary], list[Summary]]:
    """Those that match, and those that nearly do."""
    query = _query(arguments, archive.find(Query(private=arguments.private)), clock)
    if arguments.find is None:
        full, near = archive.find(query), []
    else:
        hits = archive.search(arguments.find, query)
        full, near = ([hit.summary for hit in hits if hit.near == is_near] for is_near in (False, True))
    ids = set(arguments.id)
    for found in (full, near):
        found[:] = (summary for summary in found if not ids or ids & {summary.id, summary.key})
        if arguments.sort:
            found.sort(key=ORDERS[arguments.sort])
    return full, near


def _query(arguments: argparse.Namespace, summaries: list[Summary], clock: Clock) -> Query:
    platform = _as_spelled(
        arguments.platform, [*(one.platform for one in summaries), *PLATFORM_NAMES.values()]
    )
    return Query(
        text=arguments.search,
        since=start_of_day(arguments.since[0], clock) if arguments.since else None,
        until=start_of_day(arguments.until[1], clock, days_later=1) if arguments.until else None,
        platform=next((key for key, name in PLATFORM_NAMES.items() if name == platform), platform),
        model=_as_spelled(arguments.model, (model for one in summaries for model in one.models)),
        project=_as_spelled(arguments.project, (one.project for one in summaries)),
        tag=arguments.tag,
        private=arguments.private,
    )


def _as_spelled(wanted: str | None, values: Iterable[str]) -> str | None:
    """The value that is meant, whatever its case and accents."""
    known = dict.fromkeys(values) if wanted else {}
    if wanted is None or wanted in known:
        return wanted
    return next((value for value in known if fold(value) == fold(wanted)), wanted)
