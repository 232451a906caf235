"""A stored object as a file that fetches only the ranges that are read."""

import io
from typing import TYPE_CHECKING, BinaryIO

from chalicelib.adapters.ports import Files

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

BLOCK = 2**20


def open_object(files: Files, name: str, size: int, block: int = BLOCK) -> BinaryIO:
    return io.BufferedReader(_Ranges(files, name, size), block)


class _Ranges(io.RawIOBase):
    def __init__(self, files: Files, name: str, size: int) -> None:
        self._files, self._name, self._size = files, name, size
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origin = {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self._size}[whence]
        self._position = max(0, origin + offset)
        return self._position

    def readall(self) -> bytes:
        return self._take(self._size)

    def readinto(self, buffer: "WriteableBuffer") -> int:
        target = memoryview(buffer)
        data = self._take(len(target))
        target[: len(data)] = data
        return len(data)

    def _take(self, most: int) -> bytes:
        length = min(most, self._size - self._position)
        data = self._files.read(self._name, self._position, length) if length > 0 else b""
        self._position += len(data)
        return data
