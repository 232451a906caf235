"""Orders for mail. What a mail says is decided when it leaves, from the state by then."""

from collections.abc import Sequence
from typing import Literal

from chalicelib.domain.dossier import Change
from chalicelib.domain.intake import Recipient

ClientMail = Literal["invitation", "reminder", "chase", "revision", "new_items", "new_link"]
OwnerMail = Literal[
    "decision_waiting",
    "intake_completed",
    "secret_revealed",
    "note_held",
    "item_message",
    "stalled",
    "bounced",
    "opted_out",
]


def mail_client(
    change: Change,
    mail: ClientMail,
    item_keys: Sequence[str] = (),
    to: Sequence[Recipient] | None = None,
) -> None:
    for recipient in change.intake.recipients if to is None else to:
        change.later("mail_client", mail=mail, recipient=recipient.email, item_keys=item_keys)


def mail_owner(change: Change, mail: OwnerMail, **facts: object) -> None:
    change.later("mail_owner", mail=mail, **facts)
