"""Chalice, made safe for the threads of the one-machine server."""

from contextvars import ContextVar

from chalice.app import Chalice, Request

_request: ContextVar[Request | None] = ContextVar("request", default=None)


class Application(Chalice):
    @property
    def current_request(self) -> Request | None:
        return _request.get()

    @current_request.setter
    def current_request(self, request: Request | None) -> None:
        _request.set(request)
