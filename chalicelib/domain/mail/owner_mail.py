"""Orders for mail to the account's owner about an intake."""

from typing import Literal

from chalicelib.domain.dossier import Change, Errand
from chalicelib.domain.mail import pacing
from chalicelib.domain.mail.orders import Told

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

AT_ONCE = 3
MOST_ITEMS_TOLD = 50
# If a reveal's mail waited, deleting the intake would hide it. The others are bounded already.
NEVER_WAITS = ("secret_revealed", "bounced", "opted_out")


def mail_owner(change: Change, mail: OwnerMail, *item_keys: str, **facts: object) -> None:
    if mail in NEVER_WAITS:
        change.later("mail_owner", mail=mail, item_keys=item_keys, **facts)
        return
    told = change.intake.outbox.told[mail] = _tell(change, mail, item_keys)
    payload, due_at = {"mail": mail, "item_keys": told.item_keys, **facts}, told.times[-1]
    name = f"{mail}#{due_at.timestamp()}" if due_at > change.now else None
    change.errands.append(Errand("mail_owner", payload, due_at, name))


def _tell(change: Change, mail: OwnerMail, item_keys: tuple[str, ...]) -> Told:
    """Join the mail that still waits, or else take the next free time."""
    told = change.intake.outbox.told.get(mail, Told())
    times = tuple(at for at in told.times if at > change.now - pacing.WINDOW)
    if times and times[-1] > change.now:
        return Told(times, tuple(dict.fromkeys(told.item_keys + item_keys))[-MOST_ITEMS_TOLD:])
    return Told((*times, pacing.next_free(change.now, times, AT_ONCE)), item_keys)
