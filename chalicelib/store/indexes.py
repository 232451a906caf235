"""Small rows that list an account's intakes. They commit with the intake, so they never lag."""

from collections.abc import Iterator
from datetime import date, datetime

from msgspec import Struct

from chalicelib.adapters.ports import Key, Rows
from chalicelib.domain.intake import Intake, IntakeStatus
from chalicelib.domain.needs import needs
from chalicelib.store import codec


class Summary(Struct, array_like=True, gc=False):
    """Stored without field names, so that 10,000 fit in a few pages. Add fields at the end."""

    intake_id: str
    project_name: str
    client_name: str
    client_email: str
    status: IntakeStatus
    stalled: bool
    created_at: datetime
    due_date: date | None
    folder_id: str | None
    link_id: str
    progress: tuple[int, int]
    storage_bytes: int


def summaries(rows: Rows, account_id: str) -> Iterator[Summary]:
    """Newest first."""
    found = codec.under(rows, f"list#{account_id}", descending=True)
    return (codec.decode(row, Summary) for row in found)


def needs_partition(account_id: str) -> str:
    return f"needs#{account_id}"


def entries(account_id: str, intake: Intake) -> dict[Key, object]:
    found: dict[Key, object] = {Key(f"list#{account_id}", intake.id): _summary(intake)}
    if waiting := needs(intake):
        found[Key(needs_partition(account_id), intake.id)] = waiting
    return found


def _summary(intake: Intake) -> Summary:
    return Summary(
        intake.id,
        intake.project_name,
        intake.client.name,
        intake.client.email,
        intake.status,
        intake.stalled,
        intake.created_at,
        intake.due_date,
        intake.folder_id,
        intake.link.id,
        intake.progress,
        intake.storage_bytes,
    )
