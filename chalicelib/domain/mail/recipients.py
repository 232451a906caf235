"""Who is mailed about an intake, and which link is whose."""

from collections.abc import Callable

from chalicelib.domain import limits
from chalicelib.domain.dossier import Change
from chalicelib.domain.errors import Conflict, Fault, Invalid, NotFound
from chalicelib.domain.intake import Intake, Link, Recipient
from chalicelib.domain.mail import reachability
from chalicelib.domain.mail.outbox import cancel, mail_client
from chalicelib.domain.permissions import Actor


def find(intake: Intake, email: str) -> Recipient:
    for recipient in intake.recipients:
        if recipient.email == email:
            return recipient
    raise NotFound("This intake has no recipient with that address.", "recipient_not_found")


def add(change: Change, recipient: Recipient) -> None:
    intake = change.intake
    if any(other.email == recipient.email for other in intake.recipients):
        return
    if len(intake.recipients) >= limits.RECIPIENTS:
        raise Invalid(Fault("email", f"An intake has at most {limits.RECIPIENTS} recipients."))
    reachability.honour_stop(intake, recipient)
    intake.recipients.append(recipient)
    change.record("recipient.added", recipient=recipient.email)
    if intake.invited_at:
        mail_client(change, "invitation", to=[recipient])


def remove(change: Change, email: str) -> None:
    intake = change.intake
    recipient = find(intake, email)
    if email == intake.client.email:
        raise Conflict("The client's own address cannot be removed.", "recipient_is_client")
    intake.recipients.remove(recipient)
    cancel(intake, lambda order: order.recipient == email)
    change.record("recipient.removed", recipient=email)


def replace_links(change: Change, new_link: Callable[[], Link]) -> None:
    """All links end, since nobody can tell which one got out."""
    intake = change.intake
    intake.link = new_link()
    for recipient in intake.recipients:
        recipient.link = new_link()
    change.record("link.replaced")
    if intake.invited_at:
        mail_client(change, "new_link")


def link_holder(intake: Intake, digest: str) -> Actor | None:
    if digest == intake.link.digest:
        return Actor("link", "Shared portal link")
    for recipient in intake.recipients:
        if digest == recipient.link.digest:
            is_client = recipient.email == intake.client.email
            return Actor("client" if is_client else "recipient", recipient.email)
    return None
