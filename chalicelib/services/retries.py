"""Trying again: after a lost race, and after a commit whose outcome is unknown."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import TypeVar

from chalicelib.adapters.ports import Put, Rows, Stale, Write
from chalicelib.domain.errors import Unavailable

T = TypeVar("T")

ATTEMPTS = 16
OUTAGES_BORNE = 2
LOOKS = 8
IN_DOUBT = "Storage failed during the change, which may have been made. Look before you repeat it."


def attempts() -> Iterator[int]:
    """Count attempts with a growing, jittered pause between them, then give up."""
    for attempt in range(ATTEMPTS):
        yield attempt
        time.sleep(random.uniform(0, min(0.004 * 2**attempt, 0.3)))
    raise Unavailable("Too many changes arrived at once. Nothing was changed; try again.")


def retrying(work: Callable[[], T]) -> T:
    """Repeat `work`, which reads and then commits, until it is not stale."""
    pauses = attempts()
    while True:
        next(pauses)
        try:
            return work()
        except Stale:
            continue


def commit_surely(rows: Rows, writes: Sequence[Write]) -> None:
    """Commit, and look for the first `Put` before failing: a 503 invites the caller to repeat."""
    mark = next(write.row for write in writes if isinstance(write, Put))
    for attempt in attempts():
        try:
            rows.commit(writes)
            return
        except Unavailable:
            found = finding_out(lambda: rows.get([mark.key])).get(mark.key)
            if found and found.version == mark.version:
                return
            if attempt == OUTAGES_BORNE:
                raise


def finding_out(look: Callable[[], T]) -> T:
    """Keep at a read that tells whether a commit went through."""
    for _ in islice(attempts(), LOOKS):
        with suppress(Unavailable):
            return look()
    raise Unavailable(IN_DOUBT, "outcome_unknown")
