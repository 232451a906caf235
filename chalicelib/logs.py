"""Log lines hold ids, never answers, tokens or secrets."""

import logging
import traceback

logger = logging.getLogger("handin")


def log_failure(what: str, error: BaseException, **ids: object) -> None:
    # An exception's text can quote its input, so only its type and place are told.
    frames = traceback.extract_tb(error.__traceback__)
    trace = [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in frames]
    logger.error("%s: %s", what, {"error": type(error).__name__, "trace": trace, **ids})
