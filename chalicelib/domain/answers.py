"""Taking, keeping and taking back what is handed in."""

from collections.abc import Sequence
from datetime import datetime, timedelta

import msgspec

from chalicelib.domain import limits
from chalicelib.domain.checks.wording import TOO_LONG
from chalicelib.domain.definition import FILE_TYPES, StoredFile
from chalicelib.domain.dossier import Answer, Change, Note, PastAnswer
from chalicelib.domain.errors import Fault, Invalid, TooLarge
from chalicelib.domain.intake import Item
from chalicelib.domain.mail.owner_mail import mail_owner
from chalicelib.domain.phrases import phrase

# A file takes this much of a results reply, with its link.
FILE_ENTRY_BYTES = 600
TOO_LONG_TOGETHER = phrase("Your answers are too long together. Please shorten one of them.")


def submit(
    change: Change, item: Item, value: object = None, files: tuple[StoredFile, ...] = ()
) -> None:
    """Take a client's answer, already checked against its definition."""
    thread = change.threads[item.key]
    item.draft_bytes = 0
    repeated = thread.answer and (thread.answer.value, thread.answer.files) == (value, files)
    if repeated and item.is_in and item.type != "secret":
        return
    put_answer(change, item, value, files)
    change.intake.delivered_at = None  # Nobody has read this one yet.
    item.approve_at = approval_time(change)
    thread.note = thread.message = item.message = None
    change.record("item.submitted", item_key=item.key, item_status=item.status)


def put_answer(
    change: Change, item: Item, value: object, files: tuple[StoredFile, ...] = ()
) -> None:
    size = _size(value) + FILE_ENTRY_BYTES * len(files)
    others = sum(other.answer_bytes for other in change.intake.items if other is not item)
    _require_room(size, others)
    _remember(change, item)
    change.threads[item.key].answer = Answer(change.now, change.actor, value, files)
    item.status, item.submitted_at, item.answer_bytes = "submitted", change.now, size
    item.waived = False
    # An agent can answer through the shared link and take the answer back.
    item.stalled_on = item.stalled_on and change.actor.type != "client"
    change.revise(item)
    item.result_revision = item.revision


def discard(change: Change, item: Item) -> None:
    """Make the item unanswered again. The answer stays in its history."""
    _remember(change, item)
    thread = change.threads[item.key]
    if thread.held_note:
        change.record("revision.dropped", item_key=item.key)
    thread.answer = thread.note = thread.held_note = None
    if item.is_sealed:
        change.boxes[item.key] = None
    item.status, item.answer_bytes, item.note_held = "pending", 0, False
    item.submitted_at = item.approve_at = item.secret = None
    change.revise(item)


def withdraw(change: Change, item: Item) -> None:
    item.draft_bytes = 0
    if item.has_answer:
        discard(change, item)
        change.record("item.withdrawn", item_key=item.key)


def save_draft(change: Change, item: Item, value: object) -> None:
    if item.type == "secret" or item.type in FILE_TYPES:
        raise Invalid(Fault("value", phrase("This item cannot be saved as a draft.")))
    size = 0 if value is None else _size(value)
    others = sum(other.draft_bytes for other in change.intake.items if other is not item)
    _require_room(size, others)
    change.drafts[item.key] = value
    item.draft_bytes = size


def leave_message(change: Change, item: Item, text: str, unavailable: bool) -> None:
    """A question, or "I don't have this". The owner is mailed only when that is news."""
    kind = item.message
    item.message = "unavailable" if unavailable else "question"
    change.threads[item.key].message = Note(text, change.now, change.actor)
    change.record("item.message", item_key=item.key, text=text, unavailable=unavailable)
    if item.message != kind:
        mail_owner(change, "item_message", item.key)


def files_as_value(item: Item, files: Sequence[object]) -> object:
    """A list, or the only file. An item that once was a list has longer ones in its history."""
    return files if item.type == "file_list" or len(files) > 1 else files[0]


def approval_time(change: Change) -> datetime | None:
    hours = change.intake.auto_approve_hours
    return change.now + timedelta(hours=hours) if hours else None


def _remember(change: Change, item: Item) -> None:
    thread = change.threads[item.key]
    if thread.answer:
        change.past_answers.append(PastAnswer(item.key, item.revision, thread.answer, thread.note))


def _size(value: object) -> int:
    return len(msgspec.json.encode(value))


def _require_room(size: int, others: int) -> None:
    if size > limits.ANSWER_BYTES:
        raise TooLarge(TOO_LONG)
    if size + others > limits.ALL_ANSWERS_BYTES:
        raise TooLarge(TOO_LONG_TOGETHER)
