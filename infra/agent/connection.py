"""Calling a Handin with an API key."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import urllib3
from urllib3 import BaseHTTPResponse, Retry, Timeout

# Longer than the longest request that Handin holds open.
TIMEOUT = Timeout(connect=10, read=60)
BUSY = (429, 502, 503, 504)
# urllib3 repeats a POST only if no connection was made, so nothing is spent or sent twice.
RETRY = Retry(2, redirect=False, status_forcelist=BUSY, backoff_factor=0.5, raise_on_status=False)


class Failure(Exception):
    """Why a command stops, in words for whoever ran it."""


class Outage(Failure):
    """It may work later."""


class Refusal(Failure):
    def __init__(self, message: str, code: str) -> None:
        super().__init__(message)
        self.code = code


@dataclass(frozen=True)
class Connection:
    base_url: str
    key: str = field(repr=False)
    pool: urllib3.PoolManager = field(default_factory=lambda: urllib3.PoolManager(maxsize=8))

    @classmethod
    def from_environment(cls) -> Self:
        base_url = os.environ.get("HANDIN_BASE_URL", "").strip().rstrip("/")
        key = os.environ.get("HANDIN_API_KEY", "").strip()
        if not re.match("https?://.", base_url):
            raise Failure("Set HANDIN_BASE_URL to Handin's address, with https:// or http://.")
        if not re.fullmatch(r"[\w.-]+", key, re.ASCII):
            raise Failure("Set HANDIN_API_KEY to an API key.")
        return cls(base_url, key)

    def send(
        self,
        method: str,
        path: str,
        body: bytes | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> BaseHTTPResponse:
        """Follows no redirect: the key goes to the base URL and nowhere else."""
        own = {"Authorization": f"Bearer {self.key}", "Content-Type": "application/json"}
        try:
            return self.pool.request(
                method,
                self.base_url + path,
                body=body,
                headers={**own, **(headers or {})},
                timeout=TIMEOUT,
                retries=RETRY,
                redirect=False,
            )
        except urllib3.exceptions.HTTPError as error:
            cause = getattr(error, "reason", error)
            raise Outage(f"No answer from {self.base_url}: {cause}") from None

    def ask(self, method: str, path: str) -> Any:
        response = self.send(method, path)
        if response.status != 200:
            raise self.failure(response)
        return self.read(response)

    def read(self, response: BaseHTTPResponse) -> Any:
        try:
            return json.loads(response.data)
        except ValueError:
            raise self._strange(response) from None

    def failure(self, response: BaseHTTPResponse) -> Failure:
        if response.status in BUSY:
            return Outage(f"{self.base_url} is busy or down ({response.status}). Try again.")
        match self.read(response):
            case {"error": str(code), "message": str(message)}:
                return Refusal(message, code)
        return self._strange(response)

    def _strange(self, response: BaseHTTPResponse) -> Failure:
        return Failure(
            f"{self.base_url} did not answer as Handin does (HTTP {response.status}). "
            "Check HANDIN_BASE_URL."
        )
