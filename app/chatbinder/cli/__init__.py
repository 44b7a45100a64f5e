"""The `chatbinder` command."""

import atexit
import os
import sys
from collections.abc import Sequence

from chatbinder.memory import collect_rarely

__all__ = ["command", "main"]


def main(argv: Sequence[str] | None = None) -> int:
    # Before the imports, which would set off a hundred collections.
    collect_rarely()
    from chatbinder.cli.run import run

    return run(argv)


def command() -> None:
    """`main` as a program. It ends without freeing its objects one by one, which takes 50 ms."""
    statuses: list[int] = []

    # Before any other clean-up is registered, so that it comes after them all.
    @atexit.register
    def leave() -> None:
        if statuses:
            sys.stdout.flush()
            os._exit(statuses[0])

    statuses.append(main())
    sys.exit(statuses[0])
