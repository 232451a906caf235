"""Nudges through an SQS queue. A message is the JSON array [partition, sort] of a job's row."""

import json
from collections.abc import Sequence

from chalicelib.adapters.aws.clients import client, reaching
from chalicelib.adapters.ports import Key
from chalicelib.domain.errors import Unavailable

BATCH = 10


class SqsNudge:
    def __init__(self, queue_url: str) -> None:
        self._queue_url = queue_url

    def nudge(self, jobs: Sequence[Key]) -> None:
        entries = [
            {"Id": str(number), "MessageBody": json.dumps([job.partition, job.sort])}
            for number, job in enumerate(jobs)
        ]
        failed = [self._send(entries[at : at + BATCH]) for at in range(0, len(entries), BATCH)]
        if any(failed):
            raise Unavailable("SQS did not take every job.")

    def _send(self, entries: list[dict[str, str]]) -> int:
        """Send a batch and count the entries that SQS turned down."""
        with reaching("SQS"):
            reply = client("sqs").send_message_batch(QueueUrl=self._queue_url, Entries=entries)
        return len(reply.get("Failed", []))
