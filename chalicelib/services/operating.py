"""What the operator does to accounts. No route leads here."""

from chalicelib.domain.account import Account, KeyPair
from chalicelib.domain.errors import Conflict, NotFound
from chalicelib.runtime import Runtime
from chalicelib.schema.account import NewAccount
from chalicelib.services.access import load_account
from chalicelib.services.accounts import change_account, open_account
from chalicelib.services.credentials import sealing
from chalicelib.services.people.roster import find_login
from chalicelib.store import accounts, codec


def create_account(runtime: Runtime, new: NewAccount) -> Account:
    owners = (account.owner_email for account in all_accounts(runtime))
    if find_login(runtime, new.email) or new.email in owners:
        raise Conflict(f"{new.email} already belongs to an account.", "address_taken")
    return open_account(runtime, new.name, new.email)


def all_accounts(runtime: Runtime) -> list[Account]:
    listed = codec.under(runtime.rows, accounts.DIRECTORY)
    found = (load_account(runtime, row.key.sort) for row in listed)
    return sorted(found, key=lambda account: account.created_at)


def choose_account(runtime: Runtime, wanted: str | None) -> Account:
    """By its id or its owner's address, or else the only one there is."""
    everyone = all_accounts(runtime)
    found = [
        each for each in everyone if not wanted or wanted.lower() in (each.id, each.owner_email)
    ]
    if len(found) != 1:
        known = ", ".join(f"{each.id} ({each.owner_email})" for each in everyone)
        raise NotFound(f"Name one account with --account. Known: {known or 'none'}.")
    return found[0]


def set_mail_cap(runtime: Runtime, account_id: str, mails: int) -> None:
    def set_cap(account: Account) -> None:
        account.daily_mail_cap = mails

    change_account(runtime, account_id, set_cap)


def rotate_key_pair(runtime: Runtime, account_id: str) -> KeyPair:
    pair = sealing.new_pair(runtime.keys)

    def add(account: Account) -> None:
        if pair not in account.keyring.pairs:
            account.keyring.pairs.append(pair)

    change_account(runtime, account_id, add)
    return pair
