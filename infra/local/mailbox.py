"""Mail that is kept in a folder instead of being sent."""

import time
from collections.abc import Callable, Mapping
from datetime import datetime
from pathlib import Path
from uuid import uuid4

import msgspec

from chalicelib.adapters.ports import MailDeferred
from infra.local.disk import write_whole


class Kept(msgspec.Struct):
    id: str
    to: str
    sent_at: datetime
    raw: str
    tags: dict[str, str]


class Mailbox:
    def __init__(self, folder: Path, now: Callable[[], datetime]) -> None:
        folder.mkdir(mode=0o700, exist_ok=True)
        self._folder = folder
        self._now = now

    def send(self, recipient: str, message: bytes, tags: Mapping[str, str]) -> None:
        name = f"{time.time_ns()}-{uuid4().hex[:8]}"
        kept = Kept(name, recipient, self._now(), message.decode(), dict(tags))
        try:
            write_whole(self._folder / f"{name}.json", msgspec.json.encode(kept))
        except OSError as error:
            raise MailDeferred(f"The mailbox cannot be written: {error.strerror}.") from error

    def messages(self, newest: int | None = None) -> list[Kept]:
        """Oldest first."""
        paths = sorted(self._folder.glob("*.json"), reverse=True)[:newest]
        return [msgspec.json.decode(path.read_bytes(), type=Kept) for path in reversed(paths)]
