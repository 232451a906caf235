"""The revision notes that a mail quotes."""

from collections.abc import Sequence

from chalicelib.domain.dossier import Event, Thread
from chalicelib.domain.intake import Item
from chalicelib.domain.orders import Order
from chalicelib.services.visits import Visit
from chalicelib.store import codec
from chalicelib.store.address import log_sort

# A thread keeps only its latest note, so the others come from the timeline: this many commits.
MOST_COMMITS = 200
# A row is named for its last event, and no commit adds this many after a note.
EVENTS_AFTER_NOTE = 20


def quoted(here: Visit, order: Order, items: Sequence[Item]) -> dict[str, list[str]]:
    threads = here.read().threads
    written = _written(here, order) if order.mail == "revision" else {}
    return {item.key: written.get(item.key) or _standing(threads[item.key]) for item in items}


def _standing(thread: Thread) -> list[str]:
    return [thread.note.text] if thread.note else []


def _written(here: Visit, order: Order) -> dict[str, list[str]]:
    first, last = log_sort(order.first_seq), log_sort(order.last_seq + EVENTS_AFTER_NOTE)
    rows = here.runtime.rows.query(
        here.address.partition, first, last, descending=True, limit=MOST_COMMITS
    )
    notes: dict[str, list[str]] = {}
    for row in reversed(list(rows)):
        for event in codec.decode(row, list[Event]):
            if (
                event.event == "revision.requested"
                and order.first_seq <= event.seq <= order.last_seq
            ):
                key, text = event.facts["item_key"], event.facts["note"]
                notes[key] = [*(other for other in notes.get(key, ()) if other != text), text]
    return notes
