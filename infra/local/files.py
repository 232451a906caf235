"""Files in a folder.

An upload is a folder of numbered parts. Completing it renames that folder, which is atomic and
takes no time or room whatever the size.
"""

import io
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import IO
from urllib.parse import quote

from chalicelib.adapters.ports import NoSuchUpload
from infra.local.disk import flush, flush_folder, scratch_file, using_disk
from infra.local.joined import JoinedParts, part_sizes
from infra.local.signed_urls import SignedUrls

ABANDONED_SECONDS = 7 * 24 * 3600


class FolderFiles:
    def __init__(self, folder: Path, urls: SignedUrls) -> None:
        self._objects, self._uploads = folder / "objects", folder / "uploads"
        self._scratch = folder / "scratch"
        for path in (self._objects, self._uploads, self._scratch):
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._moving = Lock()  # keeps a late part out of an upload that is being completed
        self.urls = urls
        self.on_delete: Callable[[str], None] = lambda prefix: None
        """Removes what else is kept under a prefix."""

    def begin(self, name: str) -> str:
        handle = secrets.token_hex(12)
        with using_disk():
            self._upload(name, handle).mkdir()
            flush_folder(self._uploads)
        return handle

    def sign_part(self, name: str, handle: str, number: int, size: int) -> str:
        return self.urls.sign("PUT", name=name, handle=handle, number=str(number), size=str(size))

    def put_part(self, name: str, handle: str, number: int, data: bytes) -> None:
        self.receive_part(name, handle, number, io.BytesIO(data))

    def receive_part(self, name: str, handle: str, number: int, source: IO[bytes]) -> None:
        with using_disk(), scratch_file(self._scratch) as (file, scratch):
            shutil.copyfileobj(source, file)
            flush(file)
            with self._open_upload(name, handle) as upload:
                scratch.replace(upload / str(number))
                flush_folder(upload)

    def parts(self, name: str, handle: str) -> dict[int, int]:
        with self._open_upload(name, handle) as upload:
            return part_sizes(upload)

    def complete(self, name: str, handle: str) -> None:
        with self._open_upload(name, handle) as upload:
            if self._object(name).exists():
                raise NoSuchUpload
            upload.rename(self._object(name))
            flush_folder(self._objects)

    def abort(self, name: str, handle: str) -> None:
        with suppress(NoSuchUpload), self._open_upload(name, handle) as upload:
            shutil.rmtree(upload)

    def size(self, name: str) -> int | None:
        with using_disk(), suppress(FileNotFoundError):
            return self.open(name).size
        return None

    def open(self, name: str) -> JoinedParts:
        return JoinedParts(self._object(name))

    def read(self, name: str, start: int, length: int) -> bytes:
        with using_disk(), io.BufferedReader(self.open(name)) as file:
            file.seek(start)
            return file.read(length)

    def sign_download(self, name: str, filename: str, content_type: str) -> str:
        return self.urls.sign("GET", name=name, filename=filename, content_type=content_type)

    def delete(self, prefix: str) -> None:
        with using_disk(), self._moving:
            for folder in (self._uploads, self._objects):
                for found in folder.glob(f"{_flat(prefix)}*"):
                    shutil.rmtree(found)
                flush_folder(folder)
            self.on_delete(prefix)

    def purge(self) -> None:
        """Remove abandoned uploads, as S3's lifecycle rule does, and what a crash half wrote."""
        with using_disk(), self._moving:
            for upload in _abandoned(self._uploads):
                shutil.rmtree(upload)
            for scratch in _abandoned(self._scratch):
                scratch.unlink()

    @contextmanager
    def _open_upload(self, name: str, handle: str) -> Iterator[Path]:
        with using_disk(), self._moving:
            if not (upload := self._upload(name, handle)).exists():
                raise NoSuchUpload
            yield upload

    def _upload(self, name: str, handle: str) -> Path:
        return self._uploads / f"{_flat(name)}@{_flat(handle)}"

    def _object(self, name: str) -> Path:
        return self._objects / f"{_flat(name)}@"


def _abandoned(folder: Path) -> list[Path]:
    oldest = time.time() - ABANDONED_SECONDS
    return [path for path in folder.iterdir() if path.stat().st_mtime < oldest]


def _flat(name: str) -> str:
    """One path segment with no wildcard in it. A prefix of a name stays a prefix."""
    return quote(name, safe="")
