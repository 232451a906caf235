"""Mail through an SMTP relay."""

import re
import smtplib
import ssl
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from typing import NamedTuple, Self
from urllib.parse import unquote, urlsplit

from chalicelib.adapters.ports import MailDeferred, MailRefused
from chalicelib.domain.errors import Unavailable
from infra.errors import CannotStart
from infra.local.server import is_loopback

TIMEOUT = 15
PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}
URL_HELP = (
    "HANDIN_SMTP_URL must look like smtp://user:password@host:587 (STARTTLS),"
    " smtps://user:password@host:465 or smtp+plain://host:25."
    " Percent-encode any @, /, ? or # in the user and password."
)
# RFC 3463: no such mailbox or domain, a malformed address, a domain without mail, a closed mailbox.
ABOUT_THE_ADDRESS = re.compile(rb"5\.(?:1\.(?:1|2|3|10)|2\.1)\b")
# A relay that wants a login or will not relay for us says nothing about the recipient.
ABOUT_US = re.compile(rb"^5\.(?:7\.|1\.[78]\b)|relay|authenticat|sender", re.IGNORECASE)


class Relay(NamedTuple):
    scheme: str
    host: str
    port: int
    user: str
    password: str

    @classmethod
    def from_url(cls, url: str) -> Self:
        try:
            parts = urlsplit(url)
            port = parts.port or PORTS[parts.scheme]
        except (KeyError, ValueError):
            raise CannotStart(URL_HELP) from None
        if parts.scheme not in PORTS or not parts.hostname:
            raise CannotStart(URL_HELP)
        user, password = unquote(parts.username or ""), unquote(parts.password or "")
        if not (user + password).isascii():  # smtplib would fail at every login
            raise CannotStart("The user and password in HANDIN_SMTP_URL must be ASCII.")
        return cls(parts.scheme, parts.hostname, port, user, password)

    @property
    def starts_tls(self) -> bool:
        return self.scheme == "smtp" and not is_loopback(self.host)


class SmtpMail:
    def __init__(self, relay: Relay, sender: str) -> None:
        self._relay = relay
        self._sender = sender

    def send(self, recipient: str, message: bytes, tags: Mapping[str, str]) -> None:
        with self._session() as smtp:
            self._address(smtp, recipient)
            _transmit(smtp, message)

    def rehearse(self) -> None:
        """Go as far as naming the sender, and send nothing."""
        with self._session() as smtp:
            smtp.rset()

    @contextmanager
    def _session(self) -> Iterator[smtplib.SMTP]:
        try:
            with closing(self._connect()) as smtp:
                self._introduce(smtp)
                yield smtp
        except OSError as error:  # smtplib's and ssl's errors are among these
            raise MailDeferred(f"The mail relay failed: {error}") from error

    def _connect(self) -> smtplib.SMTP:
        host, port = self._relay.host, self._relay.port
        if self._relay.scheme == "smtps":
            context = ssl.create_default_context()
            return smtplib.SMTP_SSL(host, port, timeout=TIMEOUT, context=context)
        return smtplib.SMTP(host, port, timeout=TIMEOUT)

    def _introduce(self, smtp: smtplib.SMTP) -> None:
        if self._relay.starts_tls:
            smtp.starttls(context=ssl.create_default_context())
        smtp.ehlo_or_helo_if_needed()
        if self._relay.user:
            smtp.login(self._relay.user, self._relay.password)
        code, _ = smtp.mail(self._sender)
        if code != 250:
            raise MailDeferred(f"The mail relay turned down the sender ({code}).")

    def _address(self, smtp: smtplib.SMTP, recipient: str) -> None:
        code, reason = smtp.rcpt(recipient)
        if _blames(recipient, code, reason):
            raise MailRefused(f"The mail relay refused the address ({code}).")
        if code not in (250, 251):
            raise MailDeferred(f"The mail relay did not take the recipient ({code}).")


def _blames(recipient: str, code: int, reason: bytes) -> bool:
    if ABOUT_THE_ADDRESS.match(reason):
        return code >= 500
    # Relays echo the address, which may hold any word.
    return code >= 550 and not ABOUT_US.search(reason.replace(recipient.encode(), b""))


def _transmit(smtp: smtplib.SMTP, message: bytes) -> None:
    try:
        code, _ = smtp.data(message)
    except smtplib.SMTPServerDisconnected as error:
        raise Unavailable("The mail relay fell silent. The message may have left.") from error
    if code != 250:
        raise MailDeferred(f"The mail relay did not take the message ({code}).")
    with suppress(OSError):  # it has left, however the goodbye goes
        smtp.quit()
