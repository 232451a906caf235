"""From a client's request to the webhook's arrival, on one machine."""

import time
from statistics import median

from bench import report
from bench.fixtures import fresh_handin
from tests.support.story import Story
from tests.webhooks.receiver import Hook, receiving

EVENTS = 200


def delays(handin, receiver):
    Hook(handin, receiver.url)
    story = Story(handin)
    for count in range(1, EVENTS + 1):
        began = time.monotonic()
        story.submit("tagline", f"Version {count}")
        receiver.wait_for(count)
        yield (time.monotonic() - began) * 1000


def run():
    with fresh_handin(live_jobs=True) as handin, receiving() as receiver:
        ms = list(delays(handin, receiver))
    report.at_most(f"Slowest of {EVENTS} (median {median(ms):.0f} ms)", max(ms), 1000, "{:.0f} ms")
