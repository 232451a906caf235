"""Reads a file that is kept as the parts in which it arrived."""

import io
from bisect import bisect_right
from itertools import accumulate
from pathlib import Path
from typing import Any


def part_sizes(folder: Path) -> dict[int, int]:
    return dict(sorted((int(part.name), part.stat().st_size) for part in folder.iterdir()))


class JoinedParts(io.RawIOBase):
    def __init__(self, folder: Path) -> None:
        sizes = part_sizes(folder)
        self._parts = [folder / str(number) for number in sizes]
        self._starts = [0, *accumulate(sizes.values())]
        self._position = 0
        self.size = self._starts[-1]

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origin = {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self.size}[whence]
        self._position = origin + offset
        return self._position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self.size:
            return 0
        index = bisect_right(self._starts, self._position) - 1
        with self._parts[index].open("rb", buffering=0) as part:
            part.seek(self._position - self._starts[index])
            count = part.readinto(buffer)
        self._position += count
        return count
