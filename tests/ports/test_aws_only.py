"""What AWS does and moto does not show."""

from urllib.parse import parse_qs, urlsplit

import pytest
from botocore.stub import Stubber

from chalicelib.adapters.aws import DynamoRows, S3Files, SqsNudge, dynamodb_items
from chalicelib.adapters.aws.clients import client
from chalicelib.adapters.ports import Delete, Expect, Key, Put, Row, Stale
from chalicelib.domain.errors import Unavailable

ROWS = DynamoRows("main", "secrets")
A, B = Row(Key("p", "a"), "1", 1, "{}"), Row(Key("p", "b"), "1", 1, "{}")
BOTH = [Put(A, Expect.ABSENT), Put(B, Expect.ABSENT)]


@pytest.fixture
def dynamodb(monkeypatch):
    monkeypatch.setattr("chalicelib.adapters.aws.dynamodb.PAUSES", (0, 0, 0))
    with Stubber(client("dynamodb")) as stubber:
        yield stubber
        stubber.assert_no_pending_responses()


def partly(found, unprocessed):
    reply = {"Responses": {"main": [dynamodb_items.from_row(row) for row in found]}}
    if unprocessed:
        reply["UnprocessedKeys"] = {"main": {"Keys": [dynamodb_items.from_key(unprocessed.key)]}}
    return reply


def test_keys_left_unprocessed_are_read_again(dynamodb):
    dynamodb.add_response("batch_get_item", partly([A], B))
    dynamodb.add_response("batch_get_item", partly([B], None))
    assert ROWS.get([A.key, B.key]) == {A.key: A, B.key: B}


def test_large_rows_may_take_more_replies_than_throttling_would_get(dynamodb):
    for _ in range(5):
        dynamodb.add_response("batch_get_item", partly([A], B))
    dynamodb.add_response("batch_get_item", partly([B], None))
    assert B.key in ROWS.get([A.key, B.key])


def test_a_key_that_stays_unprocessed_is_never_reported_absent(dynamodb):
    for _ in range(3):
        dynamodb.add_response("batch_get_item", partly([], A))
    with pytest.raises(Unavailable):
        ROWS.get([A.key])


@pytest.mark.parametrize(
    ("reason", "outcome"), [("TransactionConflict", Stale), ("ThrottlingError", Unavailable)]
)
def test_a_cancelled_transaction_is_stale_only_if_it_lost_a_race(dynamodb, reason, outcome):
    reasons = {"CancellationReasons": [{"Code": "None"}, {"Code": reason}]}
    dynamodb.add_client_error(
        "transact_write_items", "TransactionCanceledException", modeled_fields=reasons
    )
    with pytest.raises(outcome):
        ROWS.commit(BOTH)


def test_a_single_write_that_meets_a_transaction_is_stale(dynamodb):
    dynamodb.add_client_error("put_item", "TransactionConflictException")
    with pytest.raises(Stale):
        ROWS.commit(BOTH[:1])


def test_a_resent_write_that_is_refused_has_an_unknown_outcome(dynamodb):
    resent = {"RetryAttempts": 1}
    dynamodb.add_client_error(
        "delete_item", "ConditionalCheckFailedException", response_meta=resent
    )
    with pytest.raises(Unavailable):
        ROWS.commit([Delete(A.key, "1")])


def test_a_transaction_still_in_progress_is_waited_for(dynamodb):
    dynamodb.add_client_error("transact_write_items", "TransactionInProgressException")
    dynamodb.add_response("transact_write_items", {})
    ROWS.commit(BOTH)


def test_a_batch_that_sqs_takes_in_part_is_a_failure():
    failed = [{"Id": "0", "SenderFault": False, "Code": "InternalError"}]
    with Stubber(client("sqs")) as sqs:
        sqs.add_response("send_message_batch", {"Successful": [], "Failed": failed})
        with pytest.raises(Unavailable):
            SqsNudge("jobs", "webhooks").nudge([A.key])


@pytest.mark.parametrize("region", ["us-east-1", "eu-central-1"])
def test_a_part_url_is_regional_and_brief_and_signs_the_size(monkeypatch, region):
    """Signing sends nothing, so here alone a client may carry AWS's own address."""
    monkeypatch.delenv("AWS_ENDPOINT_URL")
    monkeypatch.setenv("AWS_DEFAULT_REGION", region)
    monkeypatch.setattr("chalicelib.adapters.aws.s3.client", client.__wrapped__)
    url = urlsplit(S3Files("files").sign_part("a/b", "handle", 1, 100))
    query = parse_qs(url.query)
    assert url.netloc == f"files.s3.{region}.amazonaws.com"
    assert query["X-Amz-SignedHeaders"] == ["content-length;host"]
    assert query["X-Amz-Expires"] == ["900"]


def test_ses_gets_one_attempt():
    assert client("sesv2").meta.config.retries["total_max_attempts"] == 1
