"""Telling an agent how to learn that the client has answered."""

from datetime import UTC, datetime, time, timedelta

from chalicelib.domain.account import Account
from chalicelib.domain.intake import Intake
from chalicelib.schema.replies import FollowUp

EVENTS = ["intake.completed", "intake.stalled", "item.message"]
REASONS = {
    "webhook": "A webhook will tell you; no need to poll.",
    "schedule": "Clients take days. Check on a schedule.",
}
HORIZON = timedelta(days=30)


def follow_up(account: Account, intake: Intake, now: datetime) -> FollowUp:
    endpoints = sum(endpoint.active for endpoint in account.endpoints)
    return {
        "recommended": "webhook" if endpoints else "schedule",
        "reason": REASONS["webhook" if endpoints else "schedule"],
        "webhook": {
            "active_endpoints": endpoints,
            "events": EVENTS,
            "register_with": "manage_webhook",
        },
        "schedule": {
            "check_with": "get_intake_status",
            "every_hours": _every_hours(intake, now),
            "until": _until(intake, now),
        },
    }


def _every_hours(intake: Intake, now: datetime) -> int:
    if not intake.due_date:
        return 24
    days = (intake.due_date - now.date()).days
    return 6 if days <= 2 else 12 if days <= 7 else 24


def _until(intake: Intake, now: datetime) -> datetime:
    if ended_at := intake.completed_at or intake.archived_at:
        return ended_at
    if intake.due_date and intake.due_date >= now.date():
        return datetime.combine(intake.due_date + timedelta(days=1), time(), UTC)
    return datetime.combine(now.date() + HORIZON, time(), UTC)
