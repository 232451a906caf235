"""What waits for a person, across an account."""

from datetime import datetime
from typing import NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from chalicelib.domain.needs import NeedKind
from chalicelib.schema.base import Request
from chalicelib.schema.replies import FullItem, RecipientView


class NeedsQuery(Request):
    kind: NeedKind | None = None
    after: str = Field(
        default="", pattern=r"^[a-z0-9_.]*$", max_length=100, description="An earlier `next`."
    )


class NeedView(TypedDict):
    kind: NeedKind
    intake_id: str
    project_name: str
    client_name: str
    at: datetime | None
    items: list[FullItem]
    more_items: int
    recipients: list[RecipientView]
    stall_reason: NotRequired[str]


class Needs(TypedDict):
    needs: list[NeedView]
    next: str | None
    has_intakes: bool
