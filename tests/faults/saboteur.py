"""Decides which call to an adapter fails, and how."""

from collections import Counter
from collections.abc import Callable
from contextlib import contextmanager, suppress
from typing import NamedTuple

FAULTS = {
    "throttled": "The call is refused.",
    "timed out": "It takes effect, and no reply comes.",
    "resent": "It takes effect, the reply is lost, and it is sent again.",
    "late": "It times out, and takes effect after the next call.",
    "outage": "It takes effect, no reply comes, and the next calls are refused.",
    "conflict": "A write meets another transaction.",
    "dies before": "The process ends before the call.",
    "dies after": "The process ends after the call.",
    "stalls": "A worker halts until its lease is over and another has run its job.",
}
OUTAGE_CALLS = 4
WRITES = ("rows.commit", "PutItem", "DeleteItem", "TransactWriteItems")


class Point(NamedTuple):
    chapter: str
    actor: str
    """A request, a sweep or a kind of job."""
    call: str
    number: int

    @property
    def lane(self):
        return self.chapter, self.actor

    def can_suffer(self, fault):
        if fault in ("conflict", "late"):
            return self.call in WRITES
        if fault == "resent":
            return self.call not in ("mail.send", "webhook")
        return fault != "stalls" or self.actor not in ("request", "sweep")


class Errors(NamedTuple):
    """How an adapter learns of each failure."""

    refusal: Callable
    timeout: Callable
    conflict: Callable | None = None


class Death(BaseException):
    pass


class Saboteur:
    """Strikes each given point with its fault, and notes all the points that it passes."""

    def __init__(self, strikes=()):
        self._faults = dict(strikes)
        self.chapter = None
        self.passed, self.struck = [], []
        self._counts = Counter()
        self._actor = self._takeover = None
        self._aftermath, self._late = [], []

    @contextmanager
    def watching(self, actor, takeover=None):
        """One request, sweep or job. Calls outside this are the test's own, and never fail."""
        outer = self._actor, self._takeover
        self._actor, self._takeover = actor, takeover
        try:
            yield
        finally:
            self._actor, self._takeover = outer
            self._aftermath = []
            self._land_late_call()

    def fault_at(self, call):
        if not self._actor:
            return None
        if self._aftermath:
            return self._aftermath.pop()
        place = self.chapter, self._actor, call
        self._counts[place] += 1
        self.passed.append(point := Point(*place, self._counts[place]))
        if fault := self._faults.get(point):
            self.struck.append((point, fault))
        return fault

    def inflict(self, fault, perform, errors):
        match fault:
            case "throttled":
                return errors.refusal()
            case "conflict":
                return errors.conflict()
            case "late":
                self._late = [perform]
                return errors.timeout()
            case "dies before":
                self._die()
            case "stalls":
                with self.watching(None, self._takeover):
                    self._takeover()
        result = self._perform(perform)
        return self._after(fault, perform, errors) if fault not in (None, "stalls") else result

    def _perform(self, perform):
        try:
            return perform()
        finally:
            self._land_late_call()

    def _after(self, fault, perform, errors):
        if fault == "resent":
            return perform()
        if fault == "dies after":
            self._die()
        if fault == "outage":
            self._aftermath = ["throttled"] * OUTAGE_CALLS
        return errors.timeout()

    def _die(self):
        self._aftermath = ["dies before"]  # or a `finally` block could still tidy up
        raise Death

    def _land_late_call(self):
        while self._late:
            with suppress(Exception):
                self._late.pop()()
