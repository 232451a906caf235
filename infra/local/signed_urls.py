"""URLs that allow one thing for a short while, as S3's presigned ones do."""

import hmac
import time
from collections.abc import Mapping
from urllib.parse import urlencode

from chalicelib.adapters.transfers import URL_SECONDS
from chalicelib.domain.errors import Forbidden

PATH = "/_files"


class SignedUrls:
    def __init__(self, base_url: str, key: bytes) -> None:
        self._base_url = base_url
        self._key = key

    def sign(self, method: str, **terms: str) -> str:
        terms["expires"] = str(int(time.time()) + URL_SECONDS)
        query = urlencode({**terms, "signature": self._signature(method, terms)})
        return f"{self._base_url}{PATH}?{query}"

    def verify(self, method: str, query: Mapping[str, str]) -> dict[str, str]:
        terms = dict(query)
        given = terms.pop("signature", "")
        if not hmac.compare_digest(given.encode(), self._signature(method, terms).encode()):
            raise Forbidden("This file link is not valid.")
        if int(terms["expires"]) < time.time():
            raise Forbidden("This file link has expired. Ask for a fresh one.", "link_expired")
        return terms

    def _signature(self, method: str, terms: Mapping[str, str]) -> str:
        signed = f"{method} {urlencode(sorted(terms.items()))}"
        return hmac.new(self._key, signed.encode(), "sha256").hexdigest()
