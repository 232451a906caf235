"""Handing a letter to the mail port, no faster than the installation may send."""

import time
from contextlib import suppress
from email.utils import parseaddr
from typing import NamedTuple

from chalicelib.adapters.ports import Key, MailRefused
from chalicelib.mail.letters import Letter
from chalicelib.mail.mime import Envelope, Party, ascii_address, compose
from chalicelib.mail.team.letterhead import SENDER
from chalicelib.runtime import Runtime
from chalicelib.services.retries import retrying
from chalicelib.store import codec

PACE = Key("mail", "pace")


class Sealed(NamedTuple):
    recipient: str
    message: bytes


def wait_for_turn(runtime: Runtime) -> None:
    """Workers book turns in one row. Each holds at most one, so no wait is long."""
    if rate := runtime.settings.mail_rate:
        turn = retrying(lambda: _book_turn(runtime, 1 / rate))
        time.sleep(max(0, turn - time.time()))


def sender(runtime: Runtime, name: str | None) -> Party:
    return Party(parseaddr(runtime.settings.mail_from)[1], name)


def seal(letter: Letter, envelope: Envelope) -> Sealed:
    return Sealed(ascii_address(envelope.to.address), compose(letter, envelope))


def post_to_team(runtime: Runtime, letter: Letter, address: str) -> None:
    """Any failure but a final refusal fails the job, which is then tried again."""
    envelope = Envelope(sender(runtime, SENDER), Party(address), runtime.now())
    wait_for_turn(runtime)
    with suppress(MailRefused):
        runtime.mail.send(*seal(letter, envelope), {})


def _book_turn(runtime: Runtime, seconds_apart: float) -> float:
    row = runtime.rows.get([PACE]).get(PACE)
    turn = max(time.time(), codec.decode(row, float) + seconds_apart if row else 0)
    runtime.rows.commit([codec.put(PACE, turn, codec.expecting(row))])
    return turn
