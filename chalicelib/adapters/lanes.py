"""Which jobs must not wait behind which, on SQS and on threads alike."""

from chalicelib.adapters.ports import Key

OWN_LANES = ("announce", "export")


def own_lane(job: Key) -> str | None:
    """A webhook waits for no other endpoint, its fan-out for no relay, and mail for no ZIP."""
    if job.partition.startswith("webhook#"):
        return job.partition
    name = job.sort.partition("#")[2]
    return next((kind for kind in OWN_LANES if name.startswith(kind)), None)


def is_for_webhooks(job: Key) -> bool:
    return own_lane(job) not in (None, "export")
