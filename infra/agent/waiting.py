"""Waiting for a client by polling: on Lambda, a request that is held open is paid for."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from infra.agent.connection import Connection, Outage

FIRST_PAUSE = 2.0
LONGEST_PAUSE = 300.0


def wait_for_end(api: Connection, intake_path: str, tell: Callable[[str], None]) -> str:
    """Returns `completed`, `stalled` or `archived`."""
    status = api.ask("GET", f"{intake_path}/status")
    told, waits = None, pauses()
    while not (status["stalled"] or status["status"] in ("completed", "archived")):
        if status["progress"] != told:
            told = status["progress"]
            tell("Waiting: {submitted} of {total} items are in.".format_map(told))
        time.sleep(next(waits))
        with suppress(Outage):  # A wait of days must outlast a laptop's nights.
            status = api.ask("GET", f"{intake_path}/status")
    return "stalled" if status["stalled"] else str(status["status"])


def pauses() -> Iterator[float]:
    pause = FIRST_PAUSE
    while True:
        yield pause
        pause = min(pause * 1.5, LONGEST_PAUSE)
