"""What every scheduled, queued and mail event passes through."""

from collections.abc import Callable
from typing import Any

from chalicelib import logs


class EventFailed(Exception):
    """Lambda logs the text of what a handler raises, and the original's could quote an answer."""


def log_event(event: Any, proceed: Callable[[Any], None]) -> None:
    with logs.about(request_id=event.context.aws_request_id):
        try:
            proceed(event)
        except Exception as error:
            logs.log_failure("event failed", error)
            raise EventFailed(type(error).__name__) from None
