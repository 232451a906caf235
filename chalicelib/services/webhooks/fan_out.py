"""From one commit's events to the queue of each endpoint that wants them."""

from collections.abc import Sequence
from functools import partial

import msgspec

from chalicelib.adapters.ports import MAX_WRITES, Expect, Write
from chalicelib.domain.dossier import Event
from chalicelib.domain.webhooks import Delivery
from chalicelib.services import jobs
from chalicelib.services.access import load_account
from chalicelib.services.jobs import Claim
from chalicelib.services.retries import retrying
from chalicelib.services.webhooks import bodies
from chalicelib.store.webhooks import Channel

# Two rows for each, and the job.
EVENTS_AT_ONCE = (MAX_WRITES - 1) // 2


def announce(claim: Claim) -> None:
    events = msgspec.convert(claim.job.payload["events"], list[Event])
    account = load_account(claim.runtime, claim.job.account_id)
    for endpoint in account.endpoints:
        channel = Channel(account.id, endpoint.id)
        wanted = [event for event in events if endpoint.wants(event.event)]
        for start in range(0, len(wanted), EVENTS_AT_ONCE):
            retrying(partial(_enqueue, claim, channel, wanted[start : start + EVENTS_AT_ONCE]))


def _enqueue(claim: Claim, channel: Channel, events: Sequence[Event]) -> None:
    runtime, now = claim.runtime, claim.runtime.now()
    named = {_delivery_id(claim, event): event for event in events}
    logged = runtime.rows.get([channel.log_key(name) for name in named])
    writes: list[Write] = [channel.wake(now)]
    for name, event in named.items():
        if channel.log_key(name) not in logged:
            body = bodies.flat(claim.address, claim.job.payload["project_name"], event)
            delivery = Delivery(
                name, event.event, body["event_id"], claim.job.intake_id, event.seq, now, now
            )
            writes += channel.writes(delivery, body, Expect.ABSENT)
    runtime.rows.commit(writes)
    jobs.nudge(runtime, writes)


def _delivery_id(claim: Claim, event: Event) -> str:
    """The same on a second run of this job, and ordered in time as the job's own id is."""
    return f"dlv_{claim.key.sort.rpartition('_')[2]}{event.seq:06x}"
