"""Making an intake, once however often the request is repeated."""

import json
import time
from datetime import datetime, timedelta

import msgspec
from msgspec import Struct

from chalicelib.adapters.ports import Key, Put
from chalicelib.domain import folders as folder_rules
from chalicelib.domain import items, lifecycle
from chalicelib.domain.account import Branding
from chalicelib.domain.definition import Definition
from chalicelib.domain.dossier import Change, Dossier
from chalicelib.domain.errors import Conflict
from chalicelib.domain.ids import new_ordered_id
from chalicelib.domain.intake import Client, EmailCopy, Intake, Recipient
from chalicelib.domain.permissions import Action
from chalicelib.schema.intakes import NewIntake
from chalicelib.schema.replies import Created
from chalicelib.services import folders, jobs, settings, signing, templates, tokens
from chalicelib.services.access import AlsoRead, Call, Caller, enter
from chalicelib.services.follow_up import follow_up
from chalicelib.services.retries import commit_surely, retrying
from chalicelib.services.visits import visit
from chalicelib.services.warnings import warnings
from chalicelib.store import accounts, codec, commits
from chalicelib.store.snapshots import WITH_DEFINITIONS

REPLAY_WINDOW = timedelta(hours=24)


class Receipt(Struct):
    """What an idempotency key was used for."""

    fingerprint: str
    intake_id: str
    created_at: datetime


def create_intake(call: Call, body: NewIntake) -> Created:
    """Define an intake and, unless it is a draft, mail the client their link."""
    intake_id = new_ordered_id("in")
    # Without a key from the caller, the receipt still tells us whether our own commit landed.
    digest = tokens.digest(call.idempotency_key or intake_id)
    receipt = Receipt(fingerprint_of(body), intake_id, call.runtime.now())

    def attempt() -> Created:
        caller = enter_to_define(call, body, lambda account_id: [receipt_key(account_id)])
        key = receipt_key(caller.account.id)
        if earlier := _live_receipt(caller, key):
            return _replay(call, earlier, receipt.fingerprint)
        change = draw_up(caller, body, intake_id)
        reply = created(caller, change, warnings(call.runtime, change, change.definitions))
        writes = [*commits.writes(change, None), _keep(caller, key, receipt)]
        commit_surely(call.runtime.rows, writes)
        jobs.nudge(call.runtime, writes)
        return reply

    def receipt_key(account_id: str) -> Key:
        return accounts.idempotency_key(account_id, digest)

    return retrying(attempt)


def fingerprint_of(body: NewIntake) -> str:
    """The same for two bodies that differ only in order, spelling or stated defaults."""
    return tokens.digest(json.dumps(body.model_dump(mode="json"), sort_keys=True))


def enter_to_define(call: Call, body: NewIntake, also: AlsoRead = lambda account_id: ()) -> Caller:
    """Reads all that `draw_up` needs in the same call as the credential."""

    def keys(account_id: str) -> list[Key]:
        template = [accounts.template_key(account_id, body.template)] if body.template else []
        return [accounts.folders_key(account_id), *template, *also(account_id)]

    return enter(call, Action.CHANGE, keys)


def draw_up(caller: Caller, body: NewIntake, intake_id: str) -> Change:
    """The change that would bring the intake into being."""
    folder_rules.require_known(folders.among(caller.fetched, caller.account.id), body.folder_id)
    change = Change(
        caller.account,
        _new_intake(caller, body, intake_id),
        actor=caller.actor,
        now=caller.runtime.now(),
        grants=caller.grants,
    )
    change.record("intake.created")
    items.define(change, _definitions(caller, body, change.intake.client.language))
    if body.send:
        lifecycle.send(change)
    lifecycle.settle(change)
    return change


def created(caller: Caller, dossier: Dossier, warned: list[str]) -> Created:
    intake = dossier.intake
    return {
        "intake_id": intake.id,
        "portal_url": caller.portal_url(intake.id, intake.link.id),
        "status": intake.status,
        "items": [{"key": item.key, "status": item.status} for item in intake.items],
        "follow_up": follow_up(caller.account, intake, caller.runtime.now()),
        "warnings": warned,
    }


def _definitions(caller: Caller, body: NewIntake, language: str) -> list[Definition]:
    given = [item.definition() for item in body.items]
    if not body.template:
        return given
    return templates.find(caller, body.template, language).overridden_by(given)


def _new_intake(caller: Caller, body: NewIntake, intake_id: str) -> Intake:
    runtime, account, client = caller.runtime, caller.account, body.client
    blank = Client(client.email, client.name, account.language, account.timezone)
    names = {client.email: client.name} | {
        other.email: other.name for other in client.also_notify or () if other.email != client.email
    }
    default = settings.default_cadence(account)
    return Intake(
        id=intake_id,
        project_name=body.project_name,
        client=settings.client(blank, client, account),
        created_at=runtime.now(),
        cadence=body.cadence(default, default),
        auto_approve_hours=settings.approval_hours(body, account),
        link=signing.new_link(runtime, account, intake_id),
        recipients=[
            Recipient(email, name, signing.new_link(runtime, account, intake_id))
            for email, name in names.items()
        ],
        due_date=body.due_date,
        client_brief=body.client_brief or None,
        owner_note=body.owner_note or None,
        folder_id=body.folder_id or None,
        branding=msgspec.convert(body.branding.model_dump(), Branding),
        email_copy=msgspec.convert(body.email_copy.model_dump(), EmailCopy),
        retention=settings.retention(body.retention) or account.retention,
    )


def _live_receipt(caller: Caller, key: Key) -> Receipt | None:
    receipt = codec.decode(caller.fetched[key], Receipt) if key in caller.fetched else None
    return (
        receipt if receipt and caller.runtime.now() < receipt.created_at + REPLAY_WINDOW else None
    )


def _keep(caller: Caller, key: Key, receipt: Receipt) -> Put:
    expires_at = int(
        max(time.time(), receipt.created_at.timestamp()) + 2 * REPLAY_WINDOW.total_seconds()
    )
    return codec.put(key, receipt, codec.expecting(caller.fetched.get(key)), expires_at=expires_at)


def _replay(call: Call, receipt: Receipt, fingerprint: str) -> Created:
    if receipt.fingerprint != fingerprint:
        raise Conflict(
            f"This Idempotency-Key already made the intake {receipt.intake_id} from another body. "
            "Use a new key for a new intake.",
            "idempotency_key_reused",
            intake_id=receipt.intake_id,
        )
    caller, here = visit(call, receipt.intake_id, Action.READ, WITH_DEFINITIONS)
    dossier = here.read()
    return created(caller, dossier, warnings(call.runtime, dossier, dossier.definitions))
