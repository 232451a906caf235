"""From a client's request to the webhook's arrival, on one machine: `python -m bench.webhook`."""

import statistics
import tempfile
import time
from pathlib import Path

from tests.support.harness import running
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


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as name,
        running(Path(name), live_jobs=True) as handin,
        receiving() as receiver,
    ):
        found = list(delays(handin, receiver))
    print(f"median {statistics.median(found):.0f} ms, slowest {max(found):.0f} ms")
