"""The accounts, keys and people that a new sandbox starts with."""

import secrets

import msgspec

from chalicelib.domain.permissions import Role, Scope
from chalicelib.runtime import Runtime
from chalicelib.services import accounts
from chalicelib.services.people import api_keys, roster

OWNER_EMAIL = "owner@sandbox.example"
SCOPES: dict[Scope, tuple[Scope, ...]] = {
    "intakes:read": ("intakes:read",),
    "intakes:write": ("intakes:write",),
    "secrets:read": ("secrets:read", "intakes:write"),
    "admin": ("admin",),
}


class Login(msgspec.Struct):
    email: str
    password: str


class Credentials(msgspec.Struct):
    """The content of sandbox.json."""

    base_url: str
    owner: Login
    member: Login
    keys: dict[Scope, str]
    other_account_key: str


def seed(runtime: Runtime) -> Credentials:
    account_id = open_account(runtime)
    return Credentials(
        runtime.settings.base_url,
        owner=add_person(runtime, account_id, "owner"),
        member=add_person(runtime, account_id, "member"),
        keys={scope: issue_key(runtime, account_id, scope) for scope in SCOPES},
        other_account_key=open_other_account(runtime),
    )


def open_account(runtime: Runtime) -> str:
    return accounts.open_account(runtime, "Sandbox Studio", OWNER_EMAIL).id


def open_other_account(runtime: Runtime) -> str:
    """Returns its admin key."""
    other = accounts.open_account(runtime, "Other Studio", "other@sandbox.example")
    return issue_key(runtime, other.id, "admin")


def issue_key(runtime: Runtime, account_id: str, scope: Scope) -> str:
    return api_keys.issue(runtime, account_id, f"Sandbox {scope}", SCOPES[scope])[1]


def add_person(runtime: Runtime, account_id: str, role: Role) -> Login:
    login = Login(f"{role}@sandbox.example", secrets.token_urlsafe(15))
    roster.add_person(runtime, account_id, login.email, f"Sandbox {role}", role, login.password)
    return login
