"""Streaming a ZIP from storage to storage, with one part in memory at a time."""

import io
from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from chalicelib.adapters.ports import Files
from chalicelib.adapters.ranges import open_object
from chalicelib.services.exports.contents import Contents
from chalicelib.store.address import Address

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

PART_BYTES = 16 * 2**20
READ_BYTES = 8 * 2**20
PLAIN_FILE = 0o100644 << 16


class Upload(io.RawIOBase):
    """A new object, as a file that cannot seek."""

    def __init__(self, files: Files, name: str) -> None:
        self.files, self._name, self._handle = files, name, files.begin(name)
        self._held, self._parts = bytearray(), 0

    def write(self, data: "ReadableBuffer") -> int:
        if len(self._held) >= PART_BYTES:  # Only now is it sure that the last part is not empty.
            self._send()
        self._held += data
        return memoryview(data).nbytes

    def complete(self) -> None:
        self._send()
        self.files.complete(self._name, self._handle)

    def _send(self) -> None:
        part, self._held, self._parts = bytes(self._held), bytearray(), self._parts + 1
        self.files.put_part(self._name, self._handle, self._parts, part)


def write(
    upload: Upload,
    address: Address,
    contents: Contents,
    now: datetime,
    copied: Callable[[int], None],
) -> None:
    """Files go in as they are: most are compressed already."""
    with ZipFile(upload, "w") as archive:
        archive.writestr(_entry("answers.txt", now), contents.as_text(), ZIP_DEFLATED)
        archive.writestr(_entry("answers.json", now), contents.as_json(), ZIP_DEFLATED)
        for path, file in contents.files.items():
            source = open_object(upload.files, address.file_name(file.id), file.size)
            with archive.open(_entry(path, now, file.size), "w") as target:
                while block := source.read(READ_BYTES):
                    copied(target.write(block))
    upload.complete()


def _entry(path: str, now: datetime, size: int = 0) -> ZipInfo:
    entry = ZipInfo(path, now.timetuple()[:6])
    entry.external_attr = PLAIN_FILE
    entry.file_size = size  # Known ahead, so that a large file gets ZIP64 headers.
    return entry
