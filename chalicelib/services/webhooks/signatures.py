"""Signing a request both ways. Secrets are derived from the account's key, so none is stored."""

import base64
import hmac
import time

from chalicelib.domain.account import Account
from chalicelib.domain.webhooks import Endpoint
from chalicelib.runtime import Runtime
from chalicelib.services.credentials import signing

PREFIX = "whsec_"


def secret(runtime: Runtime, account: Account, endpoint_id: str, number: int) -> str:
    key = signing.derive(runtime, account, f"webhook {endpoint_id} {number}")
    return PREFIX + base64.b64encode(key).decode()


def headers(
    runtime: Runtime, account: Account, endpoint: Endpoint, event_id: str, body: bytes
) -> dict[str, str]:
    numbers = endpoint.secret_numbers(runtime.now())
    secrets = [secret(runtime, account, endpoint.id, number) for number in numbers]
    now = str(int(time.time()))  # Receivers compare it with their own clock.
    return {
        "Content-Type": "application/json",
        "User-Agent": "Handin-Webhooks",
        "webhook-id": event_id,
        "webhook-timestamp": now,
        "webhook-signature": " ".join(_standard(each, event_id, now, body) for each in secrets),
        "X-BriefGate-Signature": ",".join([f"t={now}", *(_hex(s, now, body) for s in secrets)]),
    }


def _standard(secret: str, event_id: str, now: str, body: bytes) -> str:
    key = base64.b64decode(secret.removeprefix(PREFIX))
    signature = hmac.digest(key, f"{event_id}.{now}.".encode() + body, "sha256")
    return f"v1,{base64.b64encode(signature).decode()}"


def _hex(secret: str, now: str, body: bytes) -> str:
    return f"v1={hmac.digest(secret.encode(), f'{now}.'.encode() + body, 'sha256').hex()}"
