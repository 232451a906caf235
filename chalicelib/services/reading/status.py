"""The status poll: the most frequent call, so it reads little and imports less."""

from typing import cast

from chalicelib.domain.dossier import Dossier
from chalicelib.domain.intake import Item
from chalicelib.domain.permissions import Action
from chalicelib.schema.replies import Status, StatusItem
from chalicelib.services.access import Call
from chalicelib.services.reading import views
from chalicelib.services.reading.follow_up import follow_up
from chalicelib.services.visits import visit
from chalicelib.store.snapshots import Parts

# One call reads a hundred rows, and the head is one of them.
MOST_MESSAGES = 99


def get_status(call: Call, intake_id: str) -> Status:
    """See how far an intake has got, without its answers."""
    _, here = visit(call, intake_id, Action.READ)
    dossier = here.read()
    if with_message := tuple(item.key for item in dossier.intake.items if item.message):
        here.forget(Parts(threads=with_message[:MOST_MESSAGES]))
        dossier = here.read()
    intake = dossier.intake
    status: Status = {
        **cast(Status, views.standing(intake)),
        "items": [_status_item(dossier, item) for item in intake.items],
        "follow_up": follow_up(dossier.account, intake, call.runtime.now()),
    }
    if status.get("no_reminder_reason") in (intake.status, "stalled"):
        del status["no_reminder_reason"]  # It is said already, and an agent pays for each word.
    if intake.client_brief:
        status["client_brief"] = intake.client_brief
    return status


def _status_item(dossier: Dossier, item: Item) -> StatusItem:
    view: StatusItem = {
        "key": item.key,
        "label": item.label,
        "status": item.status,
        "submitted_at": item.submitted_at,
        **cast(StatusItem, views.flags(dossier, item)),
    }
    if item.is_open and not item.required:
        view["required"] = False
    if item.is_decision:
        view["revision"] = item.revision
    return view
