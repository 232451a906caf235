"""The account that a new stack starts with."""

from chalicelib.services import accounts, operating
from infra.deploy.stack import Stack
from infra.local.installation import FIRST_NAME, pending_setup_link


def setup_link(stack: Stack) -> str | None:
    """None once the owner has a password."""
    runtime = stack.runtime
    found = operating.all_accounts(runtime)
    owner = stack.parameters["AlarmEmail"]
    account = found[0] if found else accounts.open_account(runtime, FIRST_NAME, owner)
    return pending_setup_link(runtime, account.id)
