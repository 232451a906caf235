"""A job runner with no threads, so that a test decides when jobs run."""

from collections import deque


class HeldJobs:
    def __init__(self, run):
        self._run = run
        self._waiting = deque()

    def nudge(self, jobs):
        self._waiting.extend(jobs)

    def settle(self):
        while self._waiting:
            self._run(self._waiting.popleft())

    def stop(self):
        self._waiting.clear()
