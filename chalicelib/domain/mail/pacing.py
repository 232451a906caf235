"""However often a caller sets mail off, a few go at once, and the rest wait and are merged."""

from collections.abc import Sequence
from datetime import datetime, timedelta

WINDOW = timedelta(days=1)
# The pause before each further mail in the window. The last one repeats.
PAUSES = [timedelta(minutes=minutes) for minutes in (15, 60, 240, 480)]


def next_free(now: datetime, taken: Sequence[datetime], at_once: int) -> datetime:
    if len(taken) < at_once:
        return now
    return max(now, max(taken) + PAUSES[min(len(taken) - at_once, len(PAUSES) - 1)])
