"""Typed answers, drafts and messages."""

from chalicelib.domain import answers, secrets, uploads
from chalicelib.domain.checks.answers import check_answer
from chalicelib.domain.definition import FILE_TYPES
from chalicelib.domain.dossier import Change
from chalicelib.domain.intake import Item
from chalicelib.schema.portal import Message, Value
from chalicelib.schema.portal_replies import DraftSaved, PortalUpdate
from chalicelib.services.access import Call
from chalicelib.services.credentials import sealing
from chalicelib.services.portal.acting import act, on_item
from chalicelib.services.portal.entrance import client_visit
from chalicelib.store.address import Address
from chalicelib.store.snapshots import ONLY_HEAD


def submit_answer(call: Call, item_key: str, body: Value) -> PortalUpdate:
    """Send an answer. For a `file_list`, a null value says that all files are there."""

    def decide(change: Change, item: Item) -> None:
        take(change, item, body.value, call.language)

    return on_item(call, item_key, decide)


def withdraw_answer(call: Call, item_key: str) -> PortalUpdate:
    """Take an answer back."""

    def decide(change: Change, item: Item) -> None:
        uploads.clear(change, item)
        answers.withdraw(change, item)

    return on_item(call, item_key, decide)


def save_draft(call: Call, item_key: str, body: Value) -> DraftSaved:
    """Keep what is typed so far, unchecked and unsent. Null clears it."""
    with client_visit(call, ONLY_HEAD) as here:
        change = act(here, item_key, lambda c, item: answers.save_draft(c, item, body.value))
        return {"saved_at": change.now}


def leave_message(call: Call, item_key: str, body: Message) -> PortalUpdate:
    """Ask a question about an item, or say that you do not have it."""

    def decide(change: Change, item: Item) -> None:
        answers.leave_message(change, item, body.text, body.unavailable)

    return on_item(call, item_key, decide)


def take(change: Change, item: Item, value: object, language: str | None) -> None:
    if item.type in FILE_TYPES and value is None:
        uploads.send_files(change, item)
        return
    definition = change.definitions[item.key]
    checked = check_answer(definition, value, language or change.intake.client.language)
    if item.type == "secret":
        address = Address(change.account.id, change.intake.id)
        box = sealing.seal(change.account.keyring, address, item.key, str(checked))
        secrets.submit(change, item, box)
    else:
        answers.submit(change, item, checked)
