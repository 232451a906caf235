"""How often a client is reminded, and how far the reminding has got."""

from datetime import date, datetime, time, timedelta
from typing import Literal

from msgspec import Struct, field

Schedule = Literal["default", "gentle", "aggressive", "custom", "off"]
Unit = Literal["minutes", "hours", "days"]
StallReason = Literal["max_reminders", "no_recipients", "items_unavailable"]
WhyNone = Literal[
    "not_sent",
    "archived",
    "completed",
    "nothing_missing",
    "schedule_off",
    "invitation_delayed",
    "awaiting_answer",
    "max_reminders",
    "stalled",
]

# The days from each reminder to the next, starting at the invitation. The last one repeats.
GAPS = {"default": (2, 3, 4, 7), "gentle": (3, 5, 14), "aggressive": (1, 2)}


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

    @property
    def counts_days(self) -> bool:
        return self.schedule != "custom" or self.interval_unit == "days"

    def gap(self, sent: int) -> timedelta:
        """The wait that follows so many reminders."""
        if self.schedule == "off":
            return timedelta.max
        if self.schedule == "custom":
            return timedelta(**{self.interval_unit: self.interval})
        gaps = GAPS[self.schedule]
        return timedelta(days=gaps[min(sent, len(gaps) - 1)])


class Round(Struct, omit_defaults=True):
    """The reminders since the client was last asked for something new."""

    sent: int = 0
    last_at: datetime | None = None
    granted: int = 0
    """How many may go whatever the cap, since a shorter cadence gave one more."""
    given_up: bool = False


class Plan(Struct, frozen=True):
    by_cadence: datetime
    """When the cadence alone would remind. Later reminders count from here, so none drifts."""
    at: datetime
    """When the client's calendar lets it."""


class SentChase(Struct, frozen=True, array_like=True):
    attempt_no: int
    status: Literal["sent", "unknown"]
    sent_at: datetime


class Chase(Struct, omit_defaults=True):
    round: Round = field(default_factory=Round)
    plan: Plan | None = None
    next_at: datetime | None = None
    """The plan's time, or a later one if the reminder was held up."""
    why_none: WhyNone | None = None
    give_up_at: datetime | None = None
    stalled_at: datetime | None = None
    stall_reason: StallReason | None = None
    overdue_for: date | None = None
    """The due date that was last reported as missed."""
    recent: list[SentChase] = field(default_factory=list)
