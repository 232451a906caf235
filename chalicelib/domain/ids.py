"""Ids hold only letters, digits and `_`, so tokens can join them with dots."""

import secrets
import time


def new_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(6)}"


def new_ordered_id(prefix: str) -> str:
    """Sorts by creation even while the sandbox's clock stands still."""
    return f"{prefix}_{time.time_ns() // 1000:013x}{secrets.token_hex(3)}"
