"""A letter as MIME, all in ASCII, which every relay carries unchanged."""

import re
from base64 import b64encode
from datetime import datetime
from email.header import Header
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime, make_msgid
from itertools import groupby
from typing import NamedTuple

import idna

from chalicelib.mail.letters import Letter

# The standard library's folding can split a name at its comma and encodes long links, so headers
# are written here and passed on as they are.
POLICY = SMTP.clone(refold_source="none")
PLAIN_WORD = re.compile(r"[A-Za-z0-9'&+_-]+")
LINE = 76
# Encoded, a name this long still fits a header line's 998 characters.
NAME_BYTES = 600


class Party(NamedTuple):
    address: str
    name: str | None = None


class Envelope(NamedTuple):
    sender: Party
    to: Party
    date: datetime
    reply_to: str | None = None
    stop_url: str | None = None


def compose(letter: Letter, envelope: Envelope) -> bytes:
    message = EmailMessage(POLICY)
    for name, value in _headers(letter, envelope).items():
        message.set_raw(name, value)
    message.set_content(letter.text, cte="quoted-printable")
    message.add_alternative(letter.html, subtype="html", cte="quoted-printable")
    return message.as_bytes()


def ascii_address(address: str) -> str:
    mailbox, _, domain = address.rpartition("@")
    return address if domain.isascii() else f"{mailbox}@{idna.encode(domain).decode()}"


def _headers(letter: Letter, envelope: Envelope) -> dict[str, str]:
    headers = {
        "From": _party(envelope.sender),
        "To": _party(envelope.to),
        "Subject": _subject(letter.subject),
        "Date": format_datetime(envelope.date),
        "Message-ID": make_msgid(domain=ascii_address(envelope.sender.address).split("@")[-1]),
        "Auto-Submitted": "auto-generated",
    }
    if envelope.reply_to:
        headers["Reply-To"] = ascii_address(envelope.reply_to)
    if envelope.stop_url:
        headers["List-Unsubscribe"] = f"<{envelope.stop_url}>"
        headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    return headers


def _subject(text: str) -> str:
    line = " ".join(text.split())
    is_plain = line.isascii() and "=?" not in line and len(line) < LINE - len("Subject: ")
    return line if is_plain else Header(line, "utf-8", header_name="Subject").encode()


def _party(party: Party) -> str:
    address = ascii_address(party.address)
    if not party.name:
        return address
    name = party.name.encode()[:NAME_BYTES].decode(errors="ignore")
    return _folded([*_name_words(name), f"<{address}>"])


def _name_words(name: str) -> list[str]:
    """Readers disagree on a space between two encoded words, so no two are ever adjacent."""
    words: list[str] = []
    for is_plain, run in groupby(name.split(), lambda word: bool(PLAIN_WORD.fullmatch(word))):
        text = " ".join(run)
        words += text.split() if is_plain else [f"=?utf-8?b?{b64encode(text.encode()).decode()}?="]
    return words


def _folded(words: list[str]) -> str:
    lines = words[:1]
    for word in words[1:]:
        if len(f"From: {lines[-1]} {word}") > LINE:
            lines.append(word)
        else:
            lines[-1] += f" {word}"
    return "\n ".join(lines)
