"""The revision notes that a mail quotes."""

from collections.abc import Sequence

from chalicelib.domain.dossier import Thread
from chalicelib.domain.intake import Item
from chalicelib.domain.mail.orders import Order
from chalicelib.services.visits import Visit
from chalicelib.store import events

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
    first, last, rows = order.first_seq, order.last_seq, here.runtime.rows
    notes: dict[str, list[str]] = {}
    for event in events.latest(rows, here.address, first, last + EVENTS_AFTER_NOTE, MOST_COMMITS):
        if event.event == "revision.requested" and first <= event.seq <= last:
            key, text = event.facts["item_key"], event.facts["note"]
            notes[key] = [*(other for other in notes.get(key, ()) if other != text), text]
    return notes
