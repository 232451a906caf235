"""API keys. Only a digest is stored, so a key is shown once."""

from collections.abc import Sequence

from chalicelib.adapters.ports import Expect
from chalicelib.domain.account import ApiKey
from chalicelib.domain.ids import new_id
from chalicelib.domain.permissions import Scope
from chalicelib.runtime import Runtime
from chalicelib.services import tokens
from chalicelib.services.access import API_KEY
from chalicelib.store import accounts, codec


def issue(
    runtime: Runtime, account_id: str, name: str, scopes: Sequence[Scope]
) -> tuple[ApiKey, str]:
    key_id = new_id("key")
    token = tokens.new_token(API_KEY, account_id, key_id)
    key = ApiKey(key_id, name, tuple(scopes), tokens.digest(token), runtime.now())
    runtime.rows.commit([codec.put(accounts.api_key_key(account_id, key_id), key, Expect.ABSENT)])
    return key, token
