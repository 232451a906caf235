"""A real SMTP server on loopback."""

import socket
from contextlib import contextmanager

from aiosmtpd.controller import Controller


class Inbox:
    """Set `to_recipient` or `to_data` to an SMTP reply, or `to_data` to None to hang up."""

    def __init__(self):
        self.envelopes = []
        self.to_recipient = self.to_data = "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        envelope.rcpt_tos.append(address)
        return self.to_recipient

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if self.to_data is None:
            server.transport.abort()
        elif self.to_data.startswith("250"):
            self.envelopes.append(envelope)
        return self.to_data or "250 Nobody hears this"


@contextmanager
def running_relay(**options):
    inbox = Inbox()
    with socket.create_server(("127.0.0.1", 0)) as free:
        inbox.port = free.getsockname()[1]
    controller = Controller(inbox, "127.0.0.1", inbox.port, ready_timeout=30, **options)
    controller.start()
    try:
        yield inbox
    finally:
        controller.stop()
