"""Tokens that Handin can make again at any time, from an account's signing key."""

import hmac
from collections.abc import Callable
from functools import lru_cache

from chalicelib.adapters.ports import Purpose
from chalicelib.domain.account import Account
from chalicelib.domain.ids import new_id
from chalicelib.domain.intake import Link
from chalicelib.runtime import Runtime
from chalicelib.services import pages
from chalicelib.services.credentials import tokens

PORTAL = "p"
SIGNATURE_BYTES = 16


def derive(runtime: Runtime, account: Account, purpose: str) -> bytes:
    key = _unwrapped(runtime.keys.unwrap, account.keyring.wrapped_signing)
    return hmac.digest(key, purpose.encode(), "sha256")


def signed(runtime: Runtime, account: Account, prefix: str, *ids: str) -> str:
    """The prefix is signed too, so a token serves one purpose only."""
    claim = ".".join([prefix, account.id, *ids])
    # In hex, because mail and chat programs cut a final "-" or "_" off a link.
    return f"{claim}.{derive(runtime, account, claim)[:SIGNATURE_BYTES].hex()}"


def is_genuine(runtime: Runtime, account: Account, token: str) -> bool:
    prefix, _, *ids, _ = token.split(".")
    return hmac.compare_digest(token.encode(), signed(runtime, account, prefix, *ids).encode())


def new_link(runtime: Runtime, account: Account, intake_id: str) -> Link:
    # With the digest stored, opening the portal needs no signing key, and so no KMS call.
    link_id = new_id("l")
    return Link(link_id, tokens.digest(signed(runtime, account, PORTAL, intake_id, link_id)))


def portal_url(runtime: Runtime, account: Account, intake_id: str, link_id: str) -> str:
    token = signed(runtime, account, PORTAL, intake_id, link_id)
    return pages.portal(runtime.settings.base_url, token)


@lru_cache(maxsize=1024)
def _unwrapped(unwrap: Callable[[Purpose, bytes], bytes], wrapped: bytes) -> bytes:
    return unwrap("signing", wrapped)
