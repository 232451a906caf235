"""Every way in which Handin says no."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from chalicelib.domain.phrases import Phrase


class Fault(NamedTuple):
    """One wrong field. A `Phrase` is for a client and gets translated."""

    path: str
    message: str | Phrase


class Problem(Exception):
    """A refusal. `facts` join the reply beside `error` and `message`."""

    status: ClassVar[int]
    code: str

    def __init__(self, message: str | Phrase, code: str | None = None, **facts: object) -> None:
        super().__init__(message)
        self.message = message
        self.code = code or self.code
        self.facts = facts
        self.faults: Sequence[Fault] = ()
        self.language: str | None = None
        """Set when the refusal goes to a client, whose phrases are then translated."""


class Unauthenticated(Problem):
    status = 401
    code = "unauthorized"


class Forbidden(Problem):
    status = 403
    code = "forbidden"


class NotFound(Problem):
    status = 404
    code = "not_found"


class Conflict(Problem):
    status = 409
    code = "conflict"


class Gone(Problem):
    status = 410
    code = "gone"


class TooLarge(Problem):
    status = 413
    code = "too_large"


class Invalid(Problem):
    status = 422
    code = "invalid"

    def __init__(self, *faults: Fault, code: str | None = None) -> None:
        super().__init__(" ".join(f"{path}: {message}" for path, message in faults), code)
        self.faults = faults


class TooMany(Problem):
    status = 429
    code = "rate_limited"

    def __init__(self, message: str | Phrase, retry_after: int) -> None:
        super().__init__(message, retry_after=retry_after)


class Unavailable(Problem):
    status = 503
    code = "unavailable"
