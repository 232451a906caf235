"""What in an intake waits for a person."""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal

from msgspec import Struct

from chalicelib.domain import review
from chalicelib.domain.intake import Intake, Item

NeedKind = Literal[
    "decision",
    "task",
    "held_note",
    "message",
    "sealed_secret",
    "lost_secret",
    "approval",
    "stalled",
    "bounce",
]


class Need(Struct, frozen=True, array_like=True, omit_defaults=True):
    kind: NeedKind
    subject: str = ""
    """An item's key, or the address that bounced."""
    at: datetime | None = None


def needs(intake: Intake) -> list[Need]:
    if intake.archived_at:
        return []
    found = [Need(kind, item.key) for item in intake.items for kind in _item_needs(item)]
    found += [Need("approval", item.key, at) for at, item in review.awaiting_approval(intake)]
    if intake.stalled:
        found.append(Need("stalled", at=intake.chase.stalled_at))
    if not intake.completed_at:
        found += [Need("bounce", r.email, r.bounced_at) for r in intake.recipients if r.bounced_at]
    return found


def _item_needs(item: Item) -> Iterator[NeedKind]:
    if item.assignee == "owner" and item.is_open:
        yield "decision" if item.is_decision else "task"
    if item.note_held:
        yield "held_note"
    if item.message:
        yield "message"
    if item.is_sealed and item.is_in:
        yield "sealed_secret"
    if item.secret and item.secret.state == "lost" and item.is_in:
        yield "lost_secret"
