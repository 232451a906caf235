"""Master keys wrapped by a key in a file that only its owner can read."""

import hmac
import secrets
from pathlib import Path

from nacl.exceptions import CryptoError
from nacl.secret import Aead

from chalicelib.adapters.ports import Purpose
from chalicelib.domain.errors import Unavailable
from infra.errors import CannotStart
from infra.local.disk import write_whole


class FileKeys:
    def __init__(self, path: Path) -> None:
        if not path.exists():
            write_whole(path, secrets.token_bytes(Aead.KEY_SIZE))
        path.chmod(0o600)  # a copy or a restore may have opened it up
        self._key = path.read_bytes()
        if len(self._key) != Aead.KEY_SIZE:
            raise CannotStart(f"{path} is damaged. Restore it from a backup.")

    def derive(self, use: str) -> bytes:
        """A key that serves for nothing else."""
        return hmac.digest(self._key, use.encode(), "sha256")

    def wrap(self, purpose: Purpose, plain: bytes) -> bytes:
        return bytes(Aead(self.derive(purpose)).encrypt(plain))

    def unwrap(self, purpose: Purpose, wrapped: bytes) -> bytes:
        try:
            return Aead(self.derive(purpose)).decrypt(wrapped)
        except CryptoError as error:
            raise Unavailable("The server's key file does not belong to its data.") from error
