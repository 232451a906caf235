"""A complaint holds for the whole account, or a new intake would be a way around it."""

from chalicelib.adapters.ports import Delete, Rows
from chalicelib.services.retries import retrying
from chalicelib.store import accounts, codec


def remember(rows: Rows, account_id: str, address_mark: str) -> None:
    retrying(lambda: rows.commit([codec.put(accounts.complaint_key(account_id, address_mark), {})]))


def is_known(rows: Rows, account_id: str, address_mark: str) -> bool:
    return bool(rows.get([accounts.complaint_key(account_id, address_mark)]))


def forgetting(account_id: str, address_mark: str) -> Delete:
    return Delete(accounts.complaint_key(account_id, address_mark))
