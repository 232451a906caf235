"""An intake's way from draft to archive."""

from datetime import datetime, timedelta

from chalicelib.domain.dossier import Change
from chalicelib.domain.errors import Conflict
from chalicelib.domain.intake import Intake, IntakeStatus
from chalicelib.domain.mail.outbox import mail_counted
from chalicelib.domain.mail.owner_mail import mail_owner
from chalicelib.domain.reminders import chasing

IDLE = timedelta(minutes=30)


def require_live(intake: Intake) -> None:
    if intake.archived_at:
        raise Conflict("This intake is archived and can no longer change.", "intake_archived")


def send(change: Change) -> None:
    intake = change.intake
    require_live(intake)
    if intake.sent_at:
        raise Conflict("This intake was already sent. To remind, send a chase.", "already_sent")
    intake.sent_at = change.now
    change.record("intake.sent")
    if any(item.is_decision and item.is_open for item in intake.items):
        mail_owner(change, "decision_waiting")
    if any(item.is_open for item in intake.client_items):
        invite(change)


def invite(change: Change) -> None:
    change.intake.invited_at = change.now
    mail_counted(change, "invitation", change.intake.recipients)
    chasing.start_round(change)


def archive(change: Change) -> None:
    if not change.intake.archived_at:
        change.intake.archived_at = change.now
        change.record("intake.archived")


def note_activity(change: Change) -> None:
    intake = change.intake
    intake.active_at = intake.client_last_seen = change.now
    intake.has_news = False


def idle_at(intake: Intake) -> datetime | None:
    """When the client counts as having left, if anything hangs on that."""
    if not intake.active_at:
        return None
    if not (_only_optional_left(intake) or any(item.files_ready for item in intake.items)):
        return None
    uploads = (item.uploading_until for item in intake.items if item.uploading_until)
    return max([intake.active_at + IDLE, *uploads])


def stop_waiting_for_optional(intake: Intake) -> None:
    if _only_optional_left(intake):
        intake.finished = True


def settle(change: Change) -> None:
    """Draw the consequences of a change. Every change ends here."""
    intake = change.intake
    if not intake.archived_at:
        if _is_complete(intake) and not intake.completed_at:
            _complete(change)
        elif intake.completed_at and not _is_complete(intake):
            intake.completed_at = intake.delivered_at = None
            change.record("intake.reopened")
    intake.status = _status(intake)
    chasing.review(change)


def _complete(change: Change) -> None:
    intake = change.intake
    intake.completed_at = change.now
    intake.finished = True
    change.record("intake.completed")
    if intake.client_items:
        mail_owner(change, "intake_completed")


def _is_complete(intake: Intake) -> bool:
    items = intake.client_items
    if _is_draft(intake) or any(item.is_missing for item in items):
        return False
    return intake.finished or not any(item.is_open for item in items)


def _only_optional_left(intake: Intake) -> bool:
    missing = any(item.is_missing for item in intake.items)
    return intake.optional_items_lapse and not intake.finished and not missing


def _is_draft(intake: Intake) -> bool:
    return not intake.sent_at and not _is_begun(intake)


def _is_begun(intake: Intake) -> bool:
    return any(item.has_answer for item in intake.client_items)


def _status(intake: Intake) -> IntakeStatus:
    if intake.archived_at:
        return "archived"
    if intake.completed_at:
        return "completed"
    if _is_begun(intake):
        return "in_progress"
    return "sent" if intake.sent_at else "draft"
