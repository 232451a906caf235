"""Addresses that bounce, complain or ask for quiet. Reports come late, twice and out of order."""

from hashlib import sha256

from chalicelib.domain.dossier import Change
from chalicelib.domain.errors import Conflict
from chalicelib.domain.intake import Intake, Recipient
from chalicelib.domain.mail.orders import Stop
from chalicelib.domain.mail.owner_mail import mail_owner
from chalicelib.domain.permissions import Action, may
from chalicelib.domain.reminders import missing


def mark(email: str) -> str:
    """Stands for an address in links and mail tags, which must not spell it out."""
    return sha256(email.encode()).hexdigest()[:16]


def marked(intake: Intake, address_mark: str) -> Recipient | None:
    return next((r for r in intake.recipients if mark(r.email) == address_mark), None)


def is_old_news(intake: Intake, address_mark: str, sent_at_seq: int) -> bool:
    """The report is about a mail that left before the address was reinstated."""
    recipient = marked(intake, address_mark)
    return recipient is not None and sent_at_seq < recipient.reinstated_seq


def bounce(change: Change, address_mark: str) -> None:
    recipient = marked(change.intake, address_mark)
    if recipient and not recipient.bounced_at:
        recipient.bounced_at = change.now
        _report(change, recipient, "bounce")


def soft_bounce(change: Change, address_mark: str, sent_at_seq: int) -> None:
    """A full mailbox or an absence reply. The next mail may well arrive, so nothing stops."""
    recipient = marked(change.intake, address_mark)
    if recipient and sent_at_seq > recipient.soft_bounced_seq:
        recipient.soft_bounced_seq = sent_at_seq
        change.record("mail.soft_bounced", recipient=recipient.email)


def complain(change: Change, address_mark: str) -> None:
    if recipient := _stop(change, address_mark, complaint=True):
        _report(change, recipient, "complaint")


def opt_out(change: Change, address_mark: str) -> None:
    if recipient := _stop(change, address_mark, complaint=False):
        change.record("recipient.opted_out", recipient=recipient.email)
        mail_owner(change, "opted_out", recipient=recipient.email)


def reinstate(change: Change, recipient: Recipient) -> None:
    """Anyone who may change the intake clears a bounce. Only a person clears a complaint."""
    if recipient.complained:
        _clear_complaint(change, recipient)
    elif not recipient.bounced_at:
        raise Conflict("Mail to this address has not bounced.", "recipient_not_bounced")
    change.record("recipient.reinstated", recipient=recipient.email)
    recipient.bounced_at, recipient.reinstated_seq = None, change.intake.last_seq


def honour_stop(intake: Intake, recipient: Recipient) -> None:
    """A stop outlives its recipient, so removing and adding the address does not undo it."""
    if stop := intake.stops.get(mark(recipient.email)):
        recipient.opted_out_at, recipient.complained = stop.at, stop.complaint


def _clear_complaint(change: Change, recipient: Recipient) -> None:
    if not may(change.grants, Action.DECIDE):
        message = "This address reported a mail as spam. Only a signed-in person can reinstate it."
        raise Conflict(message, "recipient_not_bounced")
    del change.intake.stops[mark(recipient.email)]
    recipient.opted_out_at, recipient.complained = None, False


def _stop(change: Change, address_mark: str, complaint: bool) -> Recipient | None:
    """Returns the recipient for whom this is news."""
    intake = change.intake
    earlier = intake.stops.get(address_mark)
    if intake.erased_at or (earlier and (earlier.complaint or not complaint)):
        return None
    intake.stops[address_mark] = Stop(change.now, complaint)
    if recipient := marked(intake, address_mark):
        honour_stop(intake, recipient)
    return recipient


def _report(change: Change, recipient: Recipient, reason: str) -> None:
    change.record(
        "chase.bounced",
        channel="email",
        reason=reason,
        recipient=recipient.email,
        still_chasing=missing.still_chasing(change.intake),
    )
    mail_owner(change, "bounced", recipient=recipient.email, reason=reason)
