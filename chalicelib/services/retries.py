"""Optimistic concurrency: whoever loses a race reads again and retries."""

import random
import time
from collections.abc import Callable, Iterator
from typing import TypeVar

from chalicelib.adapters.ports import Stale
from chalicelib.domain.errors import Unavailable

T = TypeVar("T")

ATTEMPTS = 16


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
