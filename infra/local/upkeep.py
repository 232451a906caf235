"""The recurring work that EventBridge, a time to live and a lifecycle rule do on AWS."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from threading import Event, Thread

from chalicelib.logs import log_failure
from chalicelib.runtime import Runtime
from chalicelib.services import jobs
from infra.local.runner import JobRunner
from infra.local.storage import Storage

SWEEP_SECONDS = 1
PURGE_SECONDS = 60


def sweeping(runtime: Runtime, runner: JobRunner) -> AbstractContextManager[None]:
    return _repeating(lambda: _sweep(runtime, runner), SWEEP_SECONDS)


def purging(storage: Storage) -> AbstractContextManager[None]:
    return _repeating(storage.purge, PURGE_SECONDS)


def _sweep(runtime: Runtime, runner: JobRunner) -> None:
    for name in jobs.SWEEPS:
        runner.catch_up([job for _, job in jobs.due(runtime, name, runtime.now())])


@contextmanager
def _repeating(work: Callable[[], None], seconds: float) -> Iterator[None]:
    stop = Event()
    thread = Thread(target=_repeat, args=(work, seconds, stop), name="upkeep", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def _repeat(work: Callable[[], None], seconds: float, stop: Event) -> None:
    while not stop.is_set():
        try:
            work()
        except Exception as error:
            log_failure("upkeep failed", error)
        stop.wait(seconds)
