"""Logs are JSON lines. They hold ids, never answers, tokens or secrets."""

import json
import logging
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from types import MappingProxyType
from typing import TextIO

NAMESPACE = "Handin"
UNITS = {"Failures": "Count", "JobLateness": "Seconds"}

logger = logging.getLogger("handin")
_ids: ContextVar[Mapping[str, object]] = ContextVar("ids", default=MappingProxyType({}))


def start(stream: TextIO, level: int, stack: str | None = None) -> None:
    """Write every logger's lines to `stream`. Those of a `stack` on AWS carry its metrics."""
    handler = logging.StreamHandler(stream)
    handler.setFormatter(JsonLines(stack))
    # Libraries stay at WARNING: below it they quote requests.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logger.setLevel(level)


@contextmanager
def about(**ids: object) -> Iterator[None]:
    """Add these ids to every line that the block logs."""
    token = _ids.set({**_ids.get(), **ids})
    try:
        yield
    finally:
        _ids.reset(token)


def log(what: str, **facts: object) -> None:
    """A fact that is named in `UNITS` is also a metric."""
    logger.info(what, extra={"facts": facts})


def log_warning(what: str, **facts: object) -> None:
    logger.warning(what, extra={"facts": facts})


def log_failure(what: str, error: BaseException, **ids: object) -> None:
    logger.error(what, exc_info=error, extra={"facts": {**ids, "Failures": 1}})


class JsonLines(logging.Formatter):
    def __init__(self, stack: str | None) -> None:
        super().__init__()
        self._stack = stack

    def format(self, record: logging.LogRecord) -> str:
        moment = datetime.fromtimestamp(record.created, UTC)
        line = {
            "timestamp": moment.isoformat(timespec="milliseconds"),
            "level": record.levelname.replace("WARNING", "WARN"),  # as Lambda spells it
            "message": record.getMessage(),
            **_ids.get(),
            **getattr(record, "facts", {}),
        }
        if record.exc_info and record.exc_info[1]:
            line |= _describe(record.exc_info[1])
        if self._stack and (metrics := UNITS.keys() & line.keys()):
            line |= {"Stack": self._stack, "_aws": _embedded(metrics, record.created)}
        return json.dumps(line, default=str)


def _describe(error: BaseException) -> dict[str, object]:
    # An exception's text can quote its input, so only its type and place are told.
    frames = traceback.extract_tb(error.__traceback__)
    trace = [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in frames]
    return {"error": type(error).__name__, "trace": trace}


def _embedded(names: set[str], at: float) -> dict[str, object]:
    """CloudWatch's embedded metric format. Each further dimension would be billed as a metric."""
    metrics = [{"Name": name, "Unit": UNITS[name]} for name in names]
    directive = {"Namespace": NAMESPACE, "Dimensions": [["Stack"]], "Metrics": metrics}
    return {"Timestamp": int(at * 1000), "CloudWatchMetrics": [directive]}
