"""Runs jobs on threads, in lanes, so that one kind of slow job holds up no other."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from threading import Condition, Thread
from uuid import uuid4

from chalicelib.adapters.lanes import own_lane
from chalicelib.adapters.ports import Key
from chalicelib.logs import about, log_failure

THREADS_PER_LANE = 4


class JobRunner:
    """Fresh jobs have a lane apart from the backlog that sweeps find, and webhooks have more."""

    def __init__(self, run: Callable[[Key], None]) -> None:
        self._run = run
        self._changed = Condition()
        self._lanes: dict[str, deque[Key]] = {}
        self._threads: Counter[str] = Counter()
        self._waiting: set[Key] = set()
        self._stopped = False

    def nudge(self, jobs: Sequence[Key]) -> None:
        self._enqueue(jobs, "fresh")

    def catch_up(self, jobs: Sequence[Key]) -> None:
        self._enqueue(jobs, "backlog")

    def settle(self, timeout: float | None = None) -> None:
        """Wait until no job is waiting or running."""
        with self._changed:
            self._changed.wait_for(lambda: not self._lanes, timeout)

    def stop(self) -> None:
        """Let running jobs end. The waiting ones are rows, which the next start will find."""
        with self._changed:
            self._stopped = True
        self.settle(timeout=15)

    def _enqueue(self, jobs: Iterable[Key], usual_lane: str) -> None:
        with self._changed:
            for job in jobs:
                if job not in self._waiting:
                    self._join(own_lane(job) or usual_lane, job)

    def _join(self, lane: str, job: Key) -> None:
        self._waiting.add(job)
        self._lanes.setdefault(lane, deque()).append(job)
        if self._threads[lane] < THREADS_PER_LANE:
            self._threads[lane] += 1
            Thread(target=self._work, args=(lane,), name=f"jobs {lane}", daemon=True).start()

    def _work(self, lane: str) -> None:
        while job := self._take(lane):
            with about(request_id=str(uuid4())):
                try:
                    self._run(job)
                except Exception as error:
                    log_failure("job could not run", error, job=job.sort)

    def _take(self, lane: str) -> Key | None:
        with self._changed:
            if self._lanes[lane] and not self._stopped:
                job = self._lanes[lane].popleft()
                self._waiting.remove(job)
                return job
            self._threads[lane] -= 1
            if not self._threads[lane]:
                del self._threads[lane], self._lanes[lane]
                self._changed.notify_all()
            return None
