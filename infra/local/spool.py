"""Large request bodies wait in a temporary file, and the disk may have no room for one."""

import io
from contextlib import suppress
from typing import Any, NoReturn

from waitress.buffers import OverflowableBuffer
from waitress.parser import HTTPRequestParser

from infra.local.disk import using_disk


class SpoolingParser(HTTPRequestParser):
    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = Spool(self.adj.inbuf_overflow)


class Spool(OverflowableBuffer):
    """Waitress would hang up in mid-request. This hears the caller out, so a route can say why."""

    _failure: OSError | None = None

    def append(self, s: bytes) -> None:
        if self._failure is None:
            try:
                super().append(s)
            except OSError as error:
                self._failure = error
                self.close()

    def getfile(self) -> Any:
        return Unreadable(self._failure) if self._failure else super().getfile()

    def close(self) -> None:
        with suppress(OSError):  # closing tries the failed write again
            super().close()


class Unreadable(io.RawIOBase):
    def __init__(self, failure: OSError) -> None:
        self._failure = failure

    def readinto(self, buffer: Any) -> NoReturn:
        with using_disk():
            raise self._failure
