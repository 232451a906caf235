"""How often a client is reminded, and how far the reminding has got."""

from datetime import datetime, time
from typing import Literal

from msgspec import Struct, field

Schedule = Literal["default", "gentle", "aggressive", "custom", "off"]
Unit = Literal["minutes", "hours", "days"]


class WorkingHours(Struct, frozen=True):
    days: tuple[int, ...] = (1, 2, 3, 4, 5)
    """ISO weekdays: Monday is 1."""
    start: time = time(9)
    end: time = time(17)


class Cadence(Struct, frozen=True, omit_defaults=True):
    schedule: Schedule
    max_reminders: int | None
    """None is unlimited."""
    interval: int = 3
    interval_unit: Unit = "days"
    at_time: time | None = None
    respect_quiet_hours: bool = True


class SentChase(Struct):
    attempt_no: int
    status: str
    sent_at: datetime | None = None


class Chase(Struct, omit_defaults=True):
    next_at: datetime | None = None
    why_none: str | None = None
    stalled_at: datetime | None = None
    stall_reason: str | None = None
    recent: list[SentChase] = field(default_factory=list)
