"""What the clock does to an intake. Each timer is one job, rewritten when its time changes."""

from collections.abc import Callable
from datetime import datetime

from chalicelib.domain import lifecycle, retention, review, uploads
from chalicelib.domain.dossier import Change
from chalicelib.domain.intake import Intake
from chalicelib.domain.mail import outbox
from chalicelib.domain.reminders import chasing

# Each list that is sent writes two rows, and a commit takes a hundred.
LISTS_AT_ONCE = 30


def _approve_at(intake: Intake) -> datetime | None:
    return min((at for at, _ in review.awaiting_approval(intake)), default=None)


def _idle_at(intake: Intake) -> datetime | None:
    return None if intake.archived_at else lifecycle.idle_at(intake)


TIMERS: dict[str, Callable[[Intake], datetime | None]] = {
    "chase": chasing.next_due,
    "mail_client": outbox.next_due,
    "approve": _approve_at,
    "idle": _idle_at,
    "retention": retention.erase_at,
}


def client_left(change: Change) -> None:
    """Send the file lists that are long enough, and stop waiting for optional items."""
    ready = [item for item in change.intake.items if item.files_ready]
    for item in ready[:LISTS_AT_ONCE]:
        uploads.send_files(change, item)
    if len(ready) <= LISTS_AT_ONCE:
        lifecycle.stop_waiting_for_optional(change.intake)
