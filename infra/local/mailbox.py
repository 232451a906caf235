"""Mail that is kept in a folder instead of being sent."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from urllib.parse import quote
from uuid import uuid4

import msgspec

from chalicelib.adapters.ports import MailDeferred
from chalicelib.store.address import Address
from infra.local.disk import flush_folder, write_whole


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
            write_whole(self._folder / f"{name}@{_place(tags)}.json", msgspec.json.encode(kept))
        except OSError as error:
            raise MailDeferred(f"The mailbox cannot be written: {error.strerror}.") from error

    def messages(self, newest: int | None = None) -> list[Kept]:
        """Oldest first."""
        paths = sorted(self._folder.glob("*.json"), reverse=True)[:newest]
        kept = []
        for path in reversed(paths):
            with suppress(FileNotFoundError):  # Its intake was deleted just now.
                kept.append(msgspec.json.decode(path.read_bytes(), type=Kept))
        return kept

    def delete(self, prefix: str) -> None:
        """Remove the mail about an intake, given the prefix of all its files."""
        for path in self._folder.glob(f"*@{quote(prefix, safe='')}.json"):
            path.unlink(missing_ok=True)
        flush_folder(self._folder)


def _place(tags: Mapping[str, str]) -> str:
    address = Address(tags.get("account", ""), tags.get("intake", ""))
    return quote(address.file_name(), safe="")
