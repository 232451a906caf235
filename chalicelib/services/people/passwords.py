"""Passwords, hashed with Argon2id."""

import unicodedata

from nacl.exceptions import InvalidkeyError
from nacl.pwhash import argon2id

PASSES = 2
MEMORY_BYTES = 64 * 2**20


def hashed(password: str) -> str:
    return argon2id.str(_as_bytes(password), PASSES, MEMORY_BYTES).decode()


def is_right(password: str, password_hash: str | None) -> bool:
    if password_hash is None:
        hashed(password)  # As slow as a real check, so that time tells nothing.
        return False
    try:
        return argon2id.verify(password_hash.encode(), _as_bytes(password))
    except InvalidkeyError:
        return False


def _as_bytes(password: str) -> bytes:
    # Keyboards differ in how they compose an accented letter.
    return unicodedata.normalize("NFKC", password).encode()
