"""Changing an intake as a whole."""

import copy
from collections.abc import Callable

from chalicelib.domain import folders as folder_rules
from chalicelib.domain import lifecycle, review
from chalicelib.domain.dossier import Change
from chalicelib.domain.intake import Link, Recipient
from chalicelib.domain.mail import recipients
from chalicelib.domain.permissions import Action, require
from chalicelib.domain.reminders import chasing
from chalicelib.schema.intakes import ClientChanges, IntakeChanges
from chalicelib.schema.replies import IntakeView
from chalicelib.services.access import Call
from chalicelib.services.credentials import signing
from chalicelib.services.intakes import folders, settings
from chalicelib.services.reading import views
from chalicelib.services.visits import Visit, visit
from chalicelib.store.accounts import folders_key

PLAIN_FIELDS = ("project_name", "due_date", "client_brief", "owner_note", "folder_id")


def update_intake(call: Call, intake_id: str, body: IntakeChanges) -> IntakeView:
    """Change an intake's settings. Null clears one, or returns it to its default."""
    return update_intake_then(call, intake_id, body, lambda change: None)


def update_intake_then(
    call: Call, intake_id: str, body: IntakeChanges, step: Callable[[Change], None]
) -> IntakeView:
    """Both are committed, or neither."""
    caller, here = visit(
        call, intake_id, Action.CHANGE, also=lambda address: [folders_key(address.account_id)]
    )
    here.read()
    folder_rules.require_known(folders.among(caller.fetched, caller.account.id), body.folder_id)

    def decide(change: Change) -> None:
        _update(here, change, body)
        step(change)

    return views.intake_view(caller, here.apply(decide).intake)


def send_intake(call: Call, intake_id: str) -> IntakeView:
    """Send a draft to its client."""
    caller, here = visit(call, intake_id, Action.CHANGE)
    return views.intake_view(caller, here.apply(lifecycle.send).intake)


def archive_intake(call: Call, intake_id: str) -> IntakeView:
    """Close an intake: its links and reminders stop, and its results stay."""
    # Archiving twice is harmless, so this skips the refusal that other changes meet.
    caller, here = visit(call, intake_id, Action.READ)
    require(caller.grants, Action.CHANGE)
    return views.intake_view(caller, here.apply(lifecycle.archive).intake)


def replace_link(call: Call, intake_id: str) -> IntakeView:
    """End every link to the portal, and mail each recipient a new one."""
    caller, here = visit(call, intake_id, Action.CHANGE)
    change = here.apply(lambda change: recipients.replace_links(change, lambda: new_link(here)))
    return views.intake_view(caller, change.intake)


def new_link(here: Visit) -> Link:
    return signing.new_link(here.runtime, here.account, here.address.intake_id)


def _update(here: Visit, change: Change, body: IntakeChanges) -> None:
    intake, before, given = change.intake, copy.deepcopy(change.intake), body.model_fields_set
    for name in given.intersection(PLAIN_FIELDS):
        setattr(intake, name, getattr(body, name) or None)
    intake.cadence = body.cadence(intake.cadence, settings.default_cadence(change.account))
    if "auto_approve_hours" in given:
        intake.auto_approve_hours = settings.approval_hours(body, change.account)
    if body.client:
        _update_client(here, change, body.client)
    if intake.auto_approve_hours != before.auto_approve_hours:
        review.restart_approval_clocks(change)
    if intake != before:
        change.record("intake.updated", fields=sorted(given))
        chasing.replan(change, before)


def _update_client(here: Visit, change: Change, given: ClientChanges) -> None:
    intake = change.intake
    intake.client = settings.client(intake.client, given, change.account)
    recipients.find(intake, intake.client.email).name = intake.client.name
    if "also_notify" in given.model_fields_set:
        wanted = {other.email: other.name for other in given.also_notify or ()}
        for email in {r.email for r in intake.recipients} - {intake.client.email, *wanted}:
            recipients.remove(change, email)
        for email, name in wanted.items():
            recipients.add(change, Recipient(email, name, new_link(here)))
            if name and email != intake.client.email:
                recipients.find(intake, email).name = name
