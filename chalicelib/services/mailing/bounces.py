"""What the mail service reports about a mail that it took."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Literal

from chalicelib.domain.dossier import Change
from chalicelib.domain.errors import Gone, NotFound
from chalicelib.domain.mail import reachability
from chalicelib.domain.permissions import CLOCK
from chalicelib.runtime import Runtime
from chalicelib.services.mailing import complaints
from chalicelib.services.visits import visit_as
from chalicelib.store.address import Address
from chalicelib.store.snapshots import ONLY_HEAD

Report = Literal["bounce", "soft_bounce", "complaint"]


def note(runtime: Runtime, report: Report, tags: Mapping[str, str]) -> None:
    """The tags name the address. The report's own can be where the mail was forwarded to."""
    if "recipient" not in tags:
        return  # It was a mail to the team.
    address = Address(tags["account"], tags["intake"])
    mark, seq = tags["recipient"], int(tags["seq"])
    if not (here := visit_as(lambda intake: CLOCK, runtime, address, ONLY_HEAD)):
        return
    with suppress(Gone, NotFound):
        if reachability.is_old_news(here.read().intake, mark, seq):
            return
        here.apply(lambda change: _take_note(change, report, mark, seq))
    if report == "complaint":
        complaints.remember(runtime.rows, address.account_id, mark)


def _take_note(change: Change, report: Report, mark: str, seq: int) -> None:
    if report == "complaint":
        reachability.complain(change, mark)
    elif report == "bounce":
        reachability.bounce(change, mark)
    else:
        reachability.soft_bounce(change, mark, seq)
