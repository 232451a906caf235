"""The job that empties an intake's outbox, one mail a run, in the order they fell due."""

from datetime import datetime

from chalicelib.adapters.ports import MailDeferred, MailRefused
from chalicelib.domain import departures, outbox, reachability, recipients
from chalicelib.domain.departures import Outcome
from chalicelib.domain.dossier import Change
from chalicelib.domain.errors import Unavailable
from chalicelib.domain.orders import REMINDERS, Order
from chalicelib.logs import logger
from chalicelib.mail.clients import Occasion, letter
from chalicelib.mail.mime import Envelope, Party
from chalicelib.services import complaints, kept_mail
from chalicelib.services.jobs import Claim
from chalicelib.services.mailing import daily_cap, links, notes, post
from chalicelib.services.visits import Visit, visit_as_clock
from chalicelib.store.snapshots import WITH_ANSWERS


def send(claim: Claim) -> datetime | None:
    here = visit_as_clock(claim.runtime, claim.address)
    if any(item.status == "needs_revision" for item in here.read().intake.items):
        here.forget(WITH_ANSWERS)
    intake = here.read().intake
    order = outbox.first(intake)
    if order and order.due_at <= claim.runtime.now():
        intake = (_hold_back(claim, here, order) or _dispatch(claim, here, order)).intake
    return outbox.next_due(intake)


def _hold_back(claim: Claim, here: Visit, order: Order) -> Change | None:
    runtime, intake, now = here.runtime, here.read().intake, here.runtime.now()
    if departures.why_skipped(intake, order):
        return here.apply(lambda change: departures.skip(change, order))
    if _attempt(order) in claim.job.payload:
        return None
    if complaints.is_known(
        runtime.rows, here.account.id, mark := reachability.mark(order.recipient)
    ):
        return here.apply(lambda change: reachability.complain(change, mark))
    if departures.earliest(intake, order, now) > now:
        return here.apply(lambda change: departures.postpone(change, order, "quiet_hours", now))
    if not daily_cap.take(runtime, here.account):
        until = daily_cap.renews_at(runtime, here.account)
        return here.apply(lambda change: departures.postpone(change, order, "daily_cap", until))
    return None


def _dispatch(claim: Claim, here: Visit, order: Order) -> Change:
    occasion = _occasion(here, order)
    outcome = _try_once(claim, occasion, _attempt(order))
    copy = letter(occasion, links.for_show(here.runtime))
    keep = kept_mail.put(here.address, order, copy, occasion.now)

    def decide(change: Change) -> Change:
        # A worker that took this one's lease over may have recorded the mail already.
        if departures.still_owed(change.intake, order) or not here.runtime.rows.get([keep.row.key]):
            departures.conclude(change, order, outcome)
        return change

    return here.change(decide, lambda change: [keep] if departures.has_left(change) else [])


def _occasion(here: Visit, order: Order) -> Occasion:
    dossier = here.read()
    items = departures.items_of(dossier.intake, order)
    recipient = recipients.find(dossier.intake, order.recipient)
    quoted = notes.quoted(here, order, items)
    return Occasion(dossier, order.mail, recipient, items, here.runtime.now(), quoted)


def _attempt(order: Order) -> str:
    return f"{order.id}#{order.tries}"


def _try_once(claim: Claim, occasion: Occasion, attempt: str) -> Outcome:
    runtime, job = claim.runtime, claim.job
    if attempt not in job.payload:
        # All that can fail comes first: a failure after the note would pass for a mail sent.
        with daily_cap.given_back_on_failure(runtime, occasion.dossier.account):
            own = links.working(runtime, occasion.dossier, occasion.recipient)
            message = post.seal(letter(occasion, own), _envelope(claim, occasion, own.stop))
            post.wait_for_turn(runtime)
            _note_attempt(claim, attempt)
        job.payload[attempt] = _hand_over(claim, occasion, message)
        if job.payload[attempt] == "deferred":
            daily_cap.give_back(runtime, occasion.dossier.account)
    outcome: Outcome = job.payload[attempt]
    return outcome


def _note_attempt(claim: Claim, attempt: str) -> None:
    """A run that follows a crash finds this note, and knows that the mail may have left."""
    claim.job.payload = {attempt: "unknown"}
    try:
        claim.save()
    except Unavailable:
        claim.job.payload = {}
        raise


def _envelope(claim: Claim, occasion: Occasion, stop_url: str) -> Envelope:
    branding, recipient = occasion.dossier.branding, occasion.recipient
    return Envelope(
        post.sender(claim.runtime, branding.sender_name),
        Party(recipient.email, recipient.name),
        occasion.now,
        branding.reply_to,
        stop_url if occasion.mail in REMINDERS else None,
    )


def _hand_over(claim: Claim, occasion: Occasion, message: post.Sealed) -> Outcome:
    tags = {
        "account": claim.job.account_id,
        "intake": claim.job.intake_id,
        "recipient": reachability.mark(occasion.recipient.email),
        "seq": str(occasion.dossier.intake.last_seq),
    }
    try:
        claim.runtime.mail.send(*message, tags)
    except MailRefused:
        return "refused"
    except MailDeferred as deferral:
        logger.warning("mail deferred: %s %s", deferral, {"intake_id": claim.job.intake_id})
        return "deferred"
    except Unavailable:
        return "unknown"
    return "sent"
