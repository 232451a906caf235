"""Reminders after an outage, and an idle sweep: `python -m bench.outage [intakes] [rate]`.

Ten workers share SQLite, as Lambdas share the table. Mail is counted and goes nowhere.
"""

import sys
import time
from bisect import bisect_left
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import repeat

from chalicelib.runtime import Runtime, Settings
from chalicelib.schema.intakes import NewIntake
from chalicelib.services import accounts, creating, jobs
from chalicelib.services.access import Call
from infra.local.storage import open_storage
from infra.sandbox.accounts import issue_key, open_account

MONDAY = datetime(2027, 1, 4, 10, tzinfo=UTC)
SETTINGS = Settings("http://127.0.0.1", "handin@studio.example")
WORKERS = 10


class Outside:
    """Stands in for the mail service and the queue."""

    def __init__(self):
        self.sent = []

    def send(self, recipient, message, tags):
        self.sent.append((time.time(), tags["intake"]))

    def nudge(self, keys):
        """Only sweeps find the work here."""


def fill(runtime, call, count):
    client = {"email": "eva@client.example", "name": "Eva"}
    items = [{"key": "tagline", "type": "text", "label": "Tagline"}]
    body = NewIntake.parse({"project_name": "Site", "client": client, "items": items})
    for _ in range(count):
        creating.create_intake(call, body)
    drain(runtime, workers=1)


def drain(runtime, workers):
    """Each job is handed out twice, as when two sweeps overlap."""
    with ThreadPoolExecutor(workers) as pool:
        while keys := [k for s in jobs.SWEEPS for _, k in jobs.due(runtime, s, runtime.now())]:
            twice = [key for key in keys for _ in range(2)]
            list(pool.map(lambda key: jobs.run(runtime, key), twice))


def report_idle_sweep(runtime, waiting):
    seconds = min(repeat(lambda: jobs.sweep(runtime, "chase"), number=100, repeat=5)) / 100
    print(f"idle sweep, {waiting} waiting: {seconds * 1000:.2f} ms")


def report_outage(runtime, rate):
    outside, back_at = Outside(), MONDAY + timedelta(days=9)
    settings = replace(SETTINGS, mail_rate=rate)
    start = time.time()
    # The second pass is for jobs that failed, and are due again after a pause.
    for now in (lambda: back_at, lambda: back_at + timedelta(minutes=5)):
        drain(replace(runtime, settings=settings, mail=outside, now=now), WORKERS)
    times = sorted(at for at, _ in outside.sent)
    peak = max(bisect_left(times, at + 1) - index for index, at in enumerate(times))
    copies = Counter(intake_id for _, intake_id in outside.sent)
    seconds = times[-1] - start
    print(f"{len(copies)} reminded, at most {max(copies.values())} each, in {seconds:.0f} s")
    print(f"busiest second: {peak} mails, at a set rate of {rate:g}")


def main(count="10000", rate="50"):
    with TemporaryDirectory() as folder, open_storage(Path(folder), SETTINGS.base_url) as stored:
        outside = Outside()
        runtime = Runtime(
            SETTINGS, stored.rows, stored.files, outside, stored.keys, outside, lambda: MONDAY
        )
        account_id = open_account(runtime)
        accounts.change_account(runtime, account_id, lambda a: setattr(a, "daily_mail_cap", 10**6))
        call = Call(runtime, issue_key(runtime, account_id, "intakes:write"))
        fill(runtime, call, 10)
        report_idle_sweep(runtime, 10)
        fill(runtime, call, int(count) - 10)
        report_idle_sweep(runtime, count)
        report_outage(runtime, float(rate))


if __name__ == "__main__":
    main(*sys.argv[1:])
