"""What the mail service reports about a mail that it took."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Literal

from chalicelib.domain import reachability
from chalicelib.domain.dossier import Change
from chalicelib.domain.errors import Gone, NotFound
from chalicelib.domain.permissions import CLOCK
from chalicelib.runtime import Runtime
from chalicelib.services.visits import visit_as
from chalicelib.store.address import Address
from chalicelib.store.snapshots import ONLY_HEAD

Report = Literal["bounce", "soft_bounce", "complaint"]


def note(runtime: Runtime, report: Report, tags: Mapping[str, str]) -> None:
    """The tags name the address. The report's own can be where the mail was forwarded to."""
    if "intake" not in tags:
        return  # It was a mail to the team.

    def decide(change: Change) -> None:
        if report == "complaint":
            reachability.complain(change, tags["recipient"])
        elif report == "bounce":
            reachability.bounce(change, tags["recipient"], int(tags["seq"]))
        else:
            reachability.soft_bounce(change, tags["recipient"], int(tags["seq"]))

    address = Address(tags["account"], tags["intake"])
    if here := visit_as(lambda intake: CLOCK, runtime, address, ONLY_HEAD):
        with suppress(Gone, NotFound):
            here.apply(decide)
