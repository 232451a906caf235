"""Rows in two DynamoDB tables."""

import time
from collections.abc import Iterator, Sequence
from typing import Any
from uuid import uuid4

from botocore.exceptions import ClientError

from chalicelib.adapters.aws import dynamodb_items as items
from chalicelib.adapters.aws.clients import client, code_of, reaching
from chalicelib.adapters.ports import Key, Put, Row, Stale, Write
from chalicelib.domain.errors import Unavailable

KEYS_PER_READ = 100
PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8)
LOST_RACE = {"ConditionalCheckFailed", "TransactionConflict"}


class DynamoRows:
    def __init__(self, table: str, secrets_table: str) -> None:
        self._tables = {"main": table, "secrets": secrets_table}

    def get(self, keys: Sequence[Key]) -> dict[Key, Row]:
        wanted = list(dict.fromkeys(keys))
        batches = (wanted[at : at + KEYS_PER_READ] for at in range(0, len(wanted), KEYS_PER_READ))
        return {row.key: row for batch in batches for row in self._read(batch)}

    def query(
        self,
        partition: str,
        first: str,
        last: str,
        *,
        descending: bool = False,
        limit: int | None = None,
    ) -> Iterator[Row]:
        if first > last:
            return  # DynamoDB calls an empty range an error
        found = self._pages(
            limit,
            ConsistentRead=True,
            ScanIndexForward=not descending,
            **items.key_range(partition, first, last),
        )
        yield from (items.to_row(item, "main") for item in found)

    def due(self, shard: str, until: float) -> Iterator[tuple[float, Key]]:
        found = self._pages(
            None,
            IndexName="due",
            KeyConditionExpression="due_shard = :shard AND due_at <= :until",
            ExpressionAttributeValues={":shard": {"S": shard}, ":until": {"N": repr(until)}},
        )
        return ((float(item["due_at"]["N"]), items.to_key(item, "main")) for item in found)

    def commit(self, writes: Sequence[Write]) -> None:
        with reaching("DynamoDB"):
            if len(writes) == 1:
                self._write(writes[0])  # half the price of a transaction
            elif writes:
                self._transact(writes)

    def _read(self, keys: Sequence[Key]) -> Iterator[Row]:
        request: dict[str, Any] = {}
        for key in keys:
            table = request.setdefault(self._tables[key.table], {"Keys": []})
            table["Keys"].append(items.from_key(key))
            table["ConsistentRead"] = True
        pauses = list(PAUSES)
        while request and pauses:
            with reaching("DynamoDB"):
                reply = client("dynamodb").batch_get_item(RequestItems=request)
            yield from self._rows_in(reply["Responses"])
            if request := reply.get("UnprocessedKeys", {}):
                # A reply also ends at 1 MB of one partition, so one with rows uses up no try.
                time.sleep(pauses[0] if any(reply["Responses"].values()) else pauses.pop(0))
        if request:
            raise Unavailable("DynamoDB is throttling reads. Try again.")

    def _rows_in(self, found: dict[str, list[items.Item]]) -> Iterator[Row]:
        for table in items.TABLES:
            yield from (items.to_row(item, table) for item in found.get(self._tables[table], []))

    def _pages(self, limit: int | None, **query: Any) -> Iterator[items.Item]:
        while limit is None or limit > 0:
            if limit:
                query["Limit"] = limit
            with reaching("DynamoDB"):
                page = client("dynamodb").query(TableName=self._tables["main"], **query)
            yield from page["Items"]
            if "LastEvaluatedKey" not in page:
                return
            query["ExclusiveStartKey"] = page["LastEvaluatedKey"]
            limit = limit and limit - len(page["Items"])

    def _write(self, write: Write) -> None:
        dynamodb = client("dynamodb")
        send = dynamodb.put_item if isinstance(write, Put) else dynamodb.delete_item
        try:
            send(**items.request(write, self._tables))
        except ClientError as error:
            # A refused resend proves nothing: the first attempt may have been applied.
            resent = error.response.get("ResponseMetadata", {}).get("RetryAttempts")
            if code_of(error).removesuffix("Exception") in LOST_RACE and not resent:
                raise Stale from error
            raise

    def _transact(self, writes: Sequence[Write]) -> None:
        actions = [{items.ACTIONS[type(w)]: items.request(w, self._tables)} for w in writes]
        token = str(uuid4())  # lets DynamoDB answer a resend with the first attempt's outcome
        for pause in PAUSES:
            if _settled(TransactItems=actions, ClientRequestToken=token):
                return
            time.sleep(pause)
        raise Unavailable("DynamoDB has not finished the change. Try again.")


def _settled(**transaction: Any) -> bool:
    try:
        client("dynamodb").transact_write_items(**transaction)
    except ClientError as error:
        if code_of(error) == "TransactionInProgressException":
            return False
        reasons = error.response.get("CancellationReasons", [])
        if any(reason.get("Code") in LOST_RACE for reason in reasons):
            raise Stale from error
        raise
    return True
