"""Letting a link's holder in, and speaking their language."""

from collections.abc import Iterator
from contextlib import contextmanager

from chalicelib.domain.dossier import Dossier
from chalicelib.domain.errors import Gone, NotFound, Problem, Unauthenticated
from chalicelib.domain.intake import Intake, Item
from chalicelib.domain.mail import recipients
from chalicelib.domain.permissions import Actor
from chalicelib.domain.phrases import Phrase, phrase
from chalicelib.services.access import Call
from chalicelib.services.credentials import signing, tokens
from chalicelib.services.visits import Visit, visit_as
from chalicelib.store.address import Address
from chalicelib.store.snapshots import Parts

UNKNOWN_LINK = phrase("This link is not complete. Please open it again from the email.")
DELETED = phrase("This request no longer exists. Please write to whoever sent you the link.")


@contextmanager
def client_visit(call: Call, parts: Parts) -> Iterator[Visit]:
    """Whatever is refused inside is refused in the client's language."""
    language = None
    try:
        here = _visit(call, parts)
        language = _let_in(here).client.language
        yield here
    except Problem as problem:
        problem.language = call.language or language or str(problem.facts.get("language", "en"))
        raise


def client_item(dossier: Dossier, key: str) -> Item:
    for item in dossier.intake.client_items:
        if item.key == key:
            return item
    message = phrase("This item is no longer asked for. Please reload the page.")
    raise NotFound(message, "item_not_found")


def _visit(call: Call, parts: Parts) -> Visit:
    token, refusal = call.bearer or "", Unauthenticated(UNKNOWN_LINK)

    def admit(intake: Intake) -> Actor:
        actor = recipients.link_holder(intake, tokens.digest(token))
        if actor and not intake.archived_at:
            return actor
        if actor or signing.is_genuine(call.runtime, account, token):
            raise _dead_link(Dossier(account, intake), call.language)
        raise refusal

    ids = tokens.ids_of(token, signing.PORTAL, 3)
    found = visit_as(admit, call.runtime, Address(*ids[:2]), parts) if ids else None
    if not found:
        raise refusal
    account = found.account
    return found


def _let_in(here: Visit) -> Intake:
    try:
        intake = here.snapshot.head.intake
    except NotFound:
        raise Unauthenticated(UNKNOWN_LINK) from None
    except Gone as gone:
        raise Gone(DELETED, gone.code, **gone.facts) from None
    here.admit(intake)
    return intake


def _dead_link(dossier: Dossier, language: str | None) -> Gone:
    contact = dossier.branding.reply_to
    code, message = _why_dead(dossier.intake, contact)
    return Gone(message, code, contact=contact, language=language or dossier.intake.client.language)


def _why_dead(intake: Intake, contact: str | None) -> tuple[str, Phrase]:
    if intake.archived_at:
        return "intake_archived", phrase(
            "This request is closed. If you still have something to send, write to {contact}.",
            contact=contact,
        )
    return "link_replaced", phrase(
        "This link no longer works. Please use the one in the latest email, or write to {contact}.",
        contact=contact,
    )
