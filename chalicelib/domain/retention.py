"""Erasing a finished intake, where that was asked for."""

from datetime import datetime, timedelta

from msgspec.structs import replace

from chalicelib.domain import lifecycle
from chalicelib.domain.dossier import Change
from chalicelib.domain.intake import Client, EmailCopy, Intake
from chalicelib.domain.mail.orders import Outbox

# As long as the file links in a results reply last.
GRACE = timedelta(hours=24)


def erase_at(intake: Intake) -> datetime | None:
    retention = intake.retention
    if not retention or not intake.completed_at or intake.erased_at:
        return None
    if any(item.is_sealed or item.note_held for item in intake.items):
        return None
    if retention.mode == "days":
        due = intake.completed_at + timedelta(days=retention.days or 0)
    elif intake.delivered_at:
        due = intake.delivered_at + GRACE
    else:
        return None
    reveals = (item.secret.revealed_at for item in intake.items if item.secret)
    return max([due, *(at + GRACE for at in (intake.active_at, *reveals) if at)])


def note_delivery(change: Change) -> None:
    intake = change.intake
    on_delivery = intake.retention and intake.retention.mode == "on_delivery"
    if on_delivery and intake.completed_at and not intake.delivered_at:
        intake.delivered_at = change.now


def anonymize(change: Change) -> None:
    """Keep labels, statuses and dates. A job then clears the other rows and the files."""
    intake = change.intake
    lifecycle.archive(change)
    intake.erased_at = change.now
    intake.client = Client("", "", intake.client.language, "UTC")
    intake.recipients, intake.email_copy, intake.storage_bytes = [], EmailCopy(), 0
    intake.outbox, intake.stops = Outbox(), {}
    intake.client_brief = intake.owner_note = None
    for item in intake.items:
        item.answer_bytes = item.draft_bytes = 0
        item.note_held = item.unsent_files = item.files_ready = False
        item.message = item.decided_by = None
        definition = change.definitions[item.key]
        change.definitions[item.key] = replace(definition, help="", proposed=None)
    change.record("intake.erased")
    change.later("purge", erased_seq=intake.last_seq)
