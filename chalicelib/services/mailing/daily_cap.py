"""An account's mail to clients, counted by day. Only mail jobs touch the count."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime

from msgspec import Struct

from chalicelib.domain.account import Account
from chalicelib.domain.reminders.calendar import end_of, today
from chalicelib.runtime import Runtime
from chalicelib.services.retries import retrying
from chalicelib.store import codec, counters


class Tally(Struct):
    day: date
    sent: int


def take(runtime: Runtime, account: Account) -> bool:
    """Count one more mail, unless the day's are used up."""
    return retrying(lambda: _count(runtime, account, 1))


def give_back(runtime: Runtime, account: Account) -> None:
    retrying(lambda: _count(runtime, account, -1))


@contextmanager
def given_back_on_failure(runtime: Runtime, account: Account) -> Iterator[None]:
    try:
        yield
    except Exception:
        give_back(runtime, account)
        raise


def renews_at(runtime: Runtime, account: Account) -> datetime:
    return end_of(today(runtime.now(), account.timezone), account.timezone)


def _count(runtime: Runtime, account: Account, step: int) -> bool:
    key = counters.mail_tally_key(account.id)
    day = today(runtime.now(), account.timezone)
    row = runtime.rows.get([key]).get(key)
    tally = codec.decode(row, Tally) if row else None
    sent = tally.sent if tally and tally.day == day else 0
    if step > 0 and sent >= account.daily_mail_cap:
        return False
    runtime.rows.commit([codec.put(key, Tally(day, max(0, sent + step)), codec.expecting(row))])
    return True
