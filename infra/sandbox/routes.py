"""The two routes that exist in the sandbox alone."""

from datetime import datetime
from typing import Annotated

import msgspec
from werkzeug import Request, Response

from chalicelib.domain.errors import Fault, Invalid
from infra.local.site import Routes, json_response
from infra.sandbox.instance import Sandbox


class Move(msgspec.Struct, forbid_unknown_fields=True):
    to: Annotated[datetime, msgspec.Meta(tz=True)] | None = None
    outage: bool = False


def sandbox_routes(sandbox: Sandbox) -> Routes:
    return {
        "/_sandbox/mail": {"GET": lambda request: _mail(sandbox)},
        "/_sandbox/clock": {"POST": lambda request: _move_clock(sandbox, request)},
    }


def _mail(sandbox: Sandbox) -> Response:
    kept = sandbox.mailbox.messages()
    return json_response(
        {"messages": [{"to": m.to, "sent_at": m.sent_at, "raw": m.raw} for m in kept]}
    )


def _move_clock(sandbox: Sandbox, request: Request) -> Response:
    try:
        move = msgspec.json.decode(request.get_data() or b"{}", type=Move)
    except msgspec.DecodeError as error:
        example = '{"to": "2030-01-31T09:00:00Z", "outage": false}'
        raise Invalid(Fault("body", f"{error}. Send something like {example}.")) from None
    sandbox.move(move.to, move.outage)
    return json_response({"now": sandbox.clock.now()})
