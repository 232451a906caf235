"""Asking for a reminder out of turn."""

from typing import Annotated, Literal

from pydantic import BeforeValidator

from chalicelib.schema.base import Request


def _only_email(channel: object) -> object:
    if channel != "email":
        raise ValueError('Handin sends only email, never SMS. Use "email" or leave this out')
    return channel


class ChaseRequest(Request):
    channel: Annotated[Literal["email"], BeforeValidator(_only_email)] = "email"
