"""A file of revealed secrets. Each may be the only copy there is."""

import json
import os
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import BinaryIO

from chalicelib.domain import limits
from infra.agent.connection import Failure

# JSON can take six bytes for one.
ROOM = 6 * limits.SECRET_BYTES + 1000


class SecretsFile:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self._next = self.path.with_name(f"{self.path.name}.new")

    def prove_writable(self) -> None:
        """Do all that keeping a secret takes, while a failure still costs nothing."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._rewrite(lambda secrets: secrets)

    def keep(self, item_key: str, reveal: Callable[[], str]) -> None:
        self._rewrite(lambda secrets: with_secret(secrets, item_key, reveal()))

    def _rewrite(self, change: Callable[[dict[str, object]], dict[str, object]]) -> None:
        with self._claim() as file:
            try:
                secrets = self._read()
                # Taking the disk space first keeps a full disk from costing a secret.
                _fill(file, _encoded(secrets) + b" " * ROOM)
                secrets = change(secrets)
            except BaseException:
                self._next.unlink()
                raise
            _fill(file, _encoded(secrets))
        self._next.replace(self.path)

    def _claim(self) -> BinaryIO:
        """The next version is also the lock, so that two pulls cannot undo each other."""
        try:
            return os.fdopen(os.open(self._next, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb")
        except FileExistsError:
            raise Failure(
                f"{self._next} exists: another pull is running, or one was cut off. "
                "It may hold a secret, so have a person look at it before it is deleted."
            ) from None

    def _read(self) -> dict[str, object]:
        if not self.path.exists():
            return {}
        try:
            secrets = json.loads(self.path.read_bytes() or b"{}") if self.path.is_file() else None
        except ValueError:
            secrets = None
        if not isinstance(secrets, dict):
            raise Failure(f"{self.path} is not a file with a JSON object. Name another one.")
        return secrets


def with_secret(secrets: dict[str, object], item_key: str, value: str) -> dict[str, object]:
    """An earlier value moves to `key.1`, `key.2` and so on. No item key has a dot."""
    if secrets.get(item_key, value) == value:
        return {**secrets, item_key: value}
    aside = next(name for n in count(1) if (name := f"{item_key}.{n}") not in secrets)
    return {**secrets, item_key: value, aside: secrets[item_key]}


def _encoded(secrets: dict[str, object]) -> bytes:
    return json.dumps(secrets, indent=2, ensure_ascii=False).encode() + b"\n"


def _fill(file: BinaryIO, content: bytes) -> None:
    file.seek(0)
    file.write(content)
    file.truncate()
    os.fsync(file.fileno())
