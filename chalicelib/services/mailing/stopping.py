"""A recipient stops their reminders, by the link in one of them."""

from chalicelib.domain.dossier import Dossier
from chalicelib.domain.errors import NotFound
from chalicelib.domain.intake import Intake
from chalicelib.domain.mail import reachability, recipients
from chalicelib.domain.permissions import CLOCK, Actor
from chalicelib.runtime import Runtime
from chalicelib.services.credentials import signing, tokens
from chalicelib.services.mailing.links import STOP
from chalicelib.services.visits import Visit, visit_as
from chalicelib.store.address import Address
from chalicelib.store.snapshots import ONLY_HEAD


def look(runtime: Runtime, token: str) -> tuple[Dossier, bool]:
    """The intake, and whether this link's reminders are stopped already."""
    here, mark = _let_in(runtime, token)
    dossier = here.read()
    return dossier, mark in dossier.intake.stops


def stop(runtime: Runtime, token: str) -> Dossier:
    here, mark = _let_in(runtime, token)
    return here.apply(lambda change: reachability.opt_out(change, mark))


def _let_in(runtime: Runtime, token: str) -> tuple[Visit, str]:
    unknown = NotFound("This is not a link from a reminder.")
    if not (ids := tokens.ids_of(token, STOP, 3)):
        raise unknown
    account_id, intake_id, mark = ids

    def admit(intake: Intake) -> Actor:
        recipient = reachability.marked(intake, mark)
        return (recipient and recipients.link_holder(intake, recipient.link.digest)) or CLOCK

    here = visit_as(admit, runtime, Address(account_id, intake_id), ONLY_HEAD)
    if not here or not signing.is_genuine(runtime, here.account, token):
        raise unknown
    return here, mark
