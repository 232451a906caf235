"""Who is mailed about an intake."""

from chalicelib.domain.dossier import Change
from chalicelib.domain.intake import Intake, Recipient
from chalicelib.domain.mail import reachability, recipients
from chalicelib.domain.permissions import Action
from chalicelib.domain.reminders import missing
from chalicelib.schema.chasing_replies import Reinstated
from chalicelib.schema.fields import normal_email
from chalicelib.schema.intakes import NewRecipient
from chalicelib.schema.replies import RecipientView
from chalicelib.services.access import Call
from chalicelib.services.intakes.editing import new_link
from chalicelib.services.mailing import complaints
from chalicelib.services.reading import views
from chalicelib.services.visits import visit


def add_recipient(call: Call, intake_id: str, body: NewRecipient) -> RecipientView:
    """Mail one more person, with a link of their own. Adding an address twice changes nothing."""
    _, here = visit(call, intake_id, Action.CHANGE)
    link = new_link(here)
    change = here.apply(
        lambda change: recipients.add(change, Recipient(body.email, body.name, link))
    )
    return views.recipient_view(recipients.find(change.intake, body.email))


def remove_recipient(call: Call, intake_id: str, email: str) -> None:
    """Stop mailing an extra recipient, and end their link."""
    _, here = visit(call, intake_id, Action.CHANGE)
    here.apply(lambda change: recipients.remove(change, _as_stored(email)))


def reinstate_recipient(call: Call, intake_id: str, email: str) -> Reinstated:
    """Mail an address again after a bounce. A complaint takes a signed-in person."""
    _, here = visit(call, intake_id, Action.CHANGE)
    email = _as_stored(email)
    had_complained = recipients.find(here.read().intake, email).complained

    def decide(change: Change) -> Intake:
        reachability.reinstate(change, recipients.find(change.intake, email))
        return change.intake

    forget = complaints.forgetting(here.account.id, reachability.mark(email))
    intake = here.change(decide, lambda change: [forget] if had_complained else [])
    return {"email": email, "bounced_at": None, "still_chasing": missing.still_chasing(intake)}


def _as_stored(email: str) -> str:
    try:
        return normal_email(email)
    except ValueError:
        return email  # No recipient has it, which is the clearest thing to say about it.
