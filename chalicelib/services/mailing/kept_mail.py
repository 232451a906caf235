"""A copy of each mail to a client, as it left but for its links."""

from datetime import datetime
from typing import TYPE_CHECKING

from chalicelib.adapters.ports import MAX_ROW_BYTES, Put
from chalicelib.domain.errors import NotFound
from chalicelib.domain.mail.orders import Order
from chalicelib.domain.permissions import Action
from chalicelib.schema.chasing_replies import SentMail
from chalicelib.services.access import Call
from chalicelib.services.visits import visit
from chalicelib.store import codec
from chalicelib.store.address import Address

if TYPE_CHECKING:
    from chalicelib.mail.letters import Letter

PREFIX = "mail#"
# As JSON, a character takes up to four bytes.
LONGEST_TEXT = MAX_ROW_BYTES // 5


def get_mail(call: Call, intake_id: str, mail_id: str) -> SentMail:
    """Read a mail that the client was sent. Its links open nothing."""
    caller, here = visit(
        call, intake_id, Action.READ, also=lambda address: [address.key(PREFIX + mail_id)]
    )
    row = caller.fetched.get(here.address.key(PREFIX + mail_id))
    if here.read().intake.erased_at or not row:
        raise NotFound("This intake has no such mail.", "mail_not_found")
    return codec.decode(row, SentMail)


def put(address: Address, order: Order, letter: "Letter", sent_at: datetime) -> Put:
    subject, text, html = letter
    copy = SentMail(to=order.recipient, subject=subject, sent_at=sent_at, text=text, html=html)
    if len(codec.encode(copy).encode()) > MAX_ROW_BYTES:
        copy.update({"text": text[:LONGEST_TEXT], "html": ""})
    return codec.put(address.key(PREFIX + order.id), copy)
