"""An intake's state: small enough to read on every poll and to rewrite on every change."""

from datetime import date, datetime
from typing import Literal

from msgspec import Struct, field

from chalicelib.domain.account import Branding, Retention
from chalicelib.domain.definition import CHOICE_TYPES, Assignee, ItemType
from chalicelib.domain.errors import NotFound
from chalicelib.domain.mail.orders import Outbox, Stop
from chalicelib.domain.permissions import Actor
from chalicelib.domain.reminders.cadence import Cadence, Chase, WorkingHours

IntakeStatus = Literal["draft", "sent", "in_progress", "completed", "archived"]
ItemStatus = Literal["pending", "submitted", "needs_revision", "approved"]
SecretState = Literal["sealed", "revealed", "lost"]


class Secret(Struct, frozen=True, omit_defaults=True):
    state: SecretState
    revealed_at: datetime | None = None
    revealed_by: Actor | None = None


class Item(Struct, omit_defaults=True):
    key: str
    type: ItemType
    label: str
    required: bool = True
    assignee: Assignee = "client"
    status: ItemStatus = "pending"
    revision: int = 0
    """The intake's count of revisions when this question or its answer last changed."""
    result_revision: int = 0
    """The same count, when what results give for it last changed."""
    submitted_at: datetime | None = None
    approve_at: datetime | None = None
    answer_bytes: int = 0
    draft_bytes: int = 0
    secret: Secret | None = None
    decided_by: Literal["agent", "owner"] | None = None
    waived: bool = False
    stalled_on: bool = False
    """It was missing at a stall. Only an answer by the client's own link clears this."""
    note_held: bool = False
    message: Literal["question", "unavailable"] | None = None
    unsent_files: bool = False
    files_ready: bool = False
    """The unsent files are enough for the list, so idleness will send them."""
    uploading_until: datetime | None = None

    @property
    def is_in(self) -> bool:
        return self.status in ("submitted", "approved")

    @property
    def is_open(self) -> bool:
        return not self.is_in and not self.waived

    @property
    def is_missing(self) -> bool:
        """The intake cannot complete without it."""
        needed = self.required or (self.status == "needs_revision" and self.has_answer)
        return self.assignee == "client" and self.is_open and needed

    @property
    def has_answer(self) -> bool:
        return self.submitted_at is not None

    @property
    def is_decision(self) -> bool:
        return self.assignee == "owner" and self.type in CHOICE_TYPES

    @property
    def is_sealed(self) -> bool:
        return self.secret is not None and self.secret.state == "sealed"


class Client(Struct, frozen=True, omit_defaults=True):
    email: str
    name: str
    language: str
    timezone: str
    country: str | None = None
    working_hours: WorkingHours | None = None
    phone: str | None = None


class Link(Struct, frozen=True):
    id: str
    digest: str


class Recipient(Struct, omit_defaults=True):
    email: str
    name: str | None
    link: Link
    bounced_at: datetime | None = None
    opted_out_at: datetime | None = None
    complained: bool = False
    reinstated_seq: int = 0
    """A bounce of a mail that left before this event is old news."""
    soft_bounced_seq: int = 0


class EmailCopy(Struct, frozen=True, omit_defaults=True):
    invite_subject: str | None = None
    invite_intro: str | None = None
    reminder_subject: str | None = None
    reminder_intro: str | None = None


class Intake(Struct, omit_defaults=True):
    id: str
    project_name: str
    client: Client
    created_at: datetime
    cadence: Cadence
    auto_approve_hours: int
    link: Link
    """The link in `portal_url`. Each recipient has another."""
    status: IntakeStatus = "draft"
    items: list[Item] = field(default_factory=list)
    recipients: list[Recipient] = field(default_factory=list)
    chase: Chase = field(default_factory=Chase)
    outbox: Outbox = field(default_factory=Outbox)
    stops: dict[str, Stop] = field(default_factory=dict)
    """By the mark of the address, which need not be a recipient any more."""
    due_date: date | None = None
    client_brief: str | None = None
    owner_note: str | None = None
    folder_id: str | None = None
    branding: Branding = Branding()
    email_copy: EmailCopy = EmailCopy()
    retention: Retention | None = None
    last_seq: int = 0
    revisions: int = 0
    storage_bytes: int = 0
    secret_keys: list[str] = field(default_factory=list)
    """Every item key that has ever asked for a secret."""
    finished: bool = False
    """The client is done with the optional items."""
    has_news: bool = False
    """Something was asked for since the client was last active."""
    sent_at: datetime | None = None
    invited_at: datetime | None = None
    client_last_seen: datetime | None = None
    active_at: datetime | None = None
    completed_at: datetime | None = None
    delivered_at: datetime | None = None
    archived_at: datetime | None = None
    erased_at: datetime | None = None

    @property
    def client_items(self) -> list[Item]:
        return [item for item in self.items if item.assignee == "client"]

    @property
    def stalled(self) -> bool:
        return self.chase.stalled_at is not None

    @property
    def optional_items_lapse(self) -> bool:
        """The client has been at work, so once they leave, no optional item is waited for."""
        begun = any(not item.is_open for item in self.client_items)
        return begun and self.active_at is not None and not self.has_news

    @property
    def progress(self) -> tuple[int, int]:
        """How many of the client's items are in, of how many."""
        counted = [item for item in self.client_items if item.is_in or not item.waived]
        return sum(item.is_in for item in counted), len(counted)

    def item(self, key: str) -> Item:
        for item in self.items:
            if item.key == key:
                return item
        known = ", ".join(item.key for item in self.items)
        raise NotFound(f"This intake has no such item. Its keys are: {known}.", "item_not_found")
