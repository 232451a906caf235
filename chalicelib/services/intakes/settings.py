"""An intake's settings: what the caller gave, else the account's defaults."""

import msgspec

from chalicelib.domain.account import Account, Retention
from chalicelib.domain.intake import Client
from chalicelib.domain.reminders.cadence import Cadence
from chalicelib.schema import intakes


def default_cadence(account: Account) -> Cadence:
    return Cadence(account.chase_schedule, account.max_reminders)


def approval_hours(body: intakes.Settings, account: Account) -> int:
    given = body.auto_approve_hours
    return account.auto_approve_hours if given is None else given


def client(present: Client, given: intakes.ClientDetails, account: Account) -> Client:
    values = msgspec.to_builtins(present) | given.model_dump(
        mode="json", exclude_unset=True, exclude={"also_notify"}
    )
    values["language"] = values["language"] or account.language
    values["timezone"] = values["timezone"] or account.timezone
    return msgspec.convert(values, Client)


def retention(given: intakes.Retention | None) -> Retention | None:
    return msgspec.convert(given.model_dump(), Retention) if given else None
