"""Where an account wants to hear of events."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

WebhookEvent = Literal[
    "item.submitted",
    "item.approved",
    "item.message",
    "intake.completed",
    "intake.archived",
    "intake.stalled",
    "intake.overdue",
    "client.viewed",
    "chase.bounced",
    "decision.answered",
    "secret.revealed",
]
Format = Literal["raw", "slack", "discord"]


class Endpoint(Struct):
    id: str
    url: str
    events: tuple[WebhookEvent, ...]
    format: Format
    created_at: datetime
    active: bool = True

    def wants(self, event: str) -> bool:
        return self.active and event in self.events
