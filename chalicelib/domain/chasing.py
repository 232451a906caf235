"""When to remind the client, and when to give up and tell a person."""

from datetime import datetime

from chalicelib.domain.dossier import Change
from chalicelib.domain.intake import Intake


def start_round(change: Change) -> None:
    """There is something new to ask for: reminders count from now."""


def replan(change: Change, before: Intake) -> None:
    """Settings changed: plan again if the cap, cadence, zone or due date is among them."""


def review(change: Change) -> None:
    """Bring the chase in line with the intake, after any change."""


def next_due(intake: Intake) -> datetime | None:
    return None


def tick(change: Change) -> None:
    """Do what is due: remind, stall, or report the intake overdue."""
