"""One botocore session, whose clients are made on first use to keep cold starts short."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import Any

import msgspec
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from botocore.session import Session

from chalicelib.domain.errors import Unavailable

log = logging.getLogger(__name__)

# Three attempts fit well inside API Gateway's 29 seconds. The default is a minute for each.
COMMON = Config(
    connect_timeout=2,
    read_timeout=4,
    retries={"mode": "standard", "total_max_attempts": 3},
    tcp_keepalive=True,
    max_pool_connections=64,
)
BY_SERVICE = {
    # Its requests are built in one place, and DynamoDB checks them anyway.
    "dynamodb": Config(parameter_validation=False),
    "s3": Config(
        signature_version="s3v4",
        s3={"addressing_style": "virtual", "us_east_1_regional_endpoint": "regional"},
        # A browser cannot add the checksum that botocore would otherwise sign for.
        request_checksum_calculation="when_required",
        response_checksum_validation="when_required",
    ),
    # SES has no idempotency token: a second attempt could be a second message.
    "sesv2": Config(read_timeout=10, retries={"mode": "standard", "total_max_attempts": 1}),
}

_making = Lock()  # clients are thread-safe, a session is not


@cache
def session() -> Session:
    made = Session()
    for read in ("BatchGetItem", "Query"):
        made.register(f"before-parse.dynamodb.{read}", _take_as_it_is)
    return made


def _take_as_it_is(**event: Any) -> None:
    """Rows hold only text, so botocore's slow walk over each attribute would change nothing."""
    reply = event["response_dict"]
    if reply["status_code"] == 200:
        event["customized_response_dict"].update(msgspec.json.decode(reply["body"]))
        reply["body"] = b""


@cache
def client(service: str) -> Any:
    with _making:
        config = COMMON.merge(BY_SERVICE.get(service, Config()))
        return session().create_client(service, config=config)


def code_of(error: ClientError) -> str:
    return error.response.get("Error", {}).get("Code", "")


@contextmanager
def reaching(service: str) -> Iterator[None]:
    """Turn whatever went wrong with a service into `Unavailable`."""
    try:
        yield
    except (BotoCoreError, ClientError) as error:
        # AWS's own message can quote the request, so only the code is logged.
        cause = code_of(error) if isinstance(error, ClientError) else type(error).__name__
        if cause == "ValidationException":  # our own fault, which no retry mends
            raise
        log.warning("%s failed: %s", service, cause)
        raise Unavailable(f"{service} failed ({cause}). Try again.") from error
