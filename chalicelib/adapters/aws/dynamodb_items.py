"""Rows, keys and expectations in DynamoDB's own notation."""

from collections.abc import Mapping
from typing import Any, Literal

from chalicelib.adapters.ports import Delete, Due, Expect, Key, Put, Row, Write

Item = dict[str, dict[str, str]]
Table = Literal["main", "secrets"]

TABLES: tuple[Table, ...] = ("main", "secrets")
ACTIONS = {Put: "Put", Delete: "Delete"}


def from_key(key: Key) -> Item:
    return {"pk": {"S": key.partition}, "sk": {"S": key.sort}}


def to_key(item: Item, table: Table) -> Key:
    return Key(item["pk"]["S"], item["sk"]["S"], table)


def from_row(row: Row) -> Item:
    item = from_key(row.key)
    item |= {"version": {"S": row.version}, "format": {"N": str(row.format)}}
    item |= {"body": {"S": row.body}}
    if row.due:
        item |= {"due_shard": {"S": row.due.shard}, "due_at": {"N": repr(row.due.at)}}
    if row.expires_at is not None:
        item |= {"expires_at": {"N": str(row.expires_at)}}
    return item


def to_row(item: Item, table: Table) -> Row:
    return Row(
        to_key(item, table),
        item["version"]["S"],
        int(item["format"]["N"]),
        item["body"]["S"],
        Due(item["due_shard"]["S"], float(item["due_at"]["N"])) if "due_at" in item else None,
        int(item["expires_at"]["N"]) if "expires_at" in item else None,
    )


def key_range(partition: str, first: str, last: str) -> dict[str, Any]:
    values = {":pk": {"S": partition}, ":last": {"S": last}}
    bounds = "sk <= :last"
    if first:  # a key condition cannot hold an empty string
        values[":first"] = {"S": first}
        bounds = "sk BETWEEN :first AND :last"
    return {"KeyConditionExpression": f"pk = :pk AND {bounds}", "ExpressionAttributeValues": values}


def request(write: Write, tables: Mapping[str, str]) -> dict[str, Any]:
    """The arguments of one write, alone or in a transaction."""
    if isinstance(write, Put):
        target = {"TableName": tables[write.row.key.table], "Item": from_row(write.row)}
    else:
        target = {"TableName": tables[write.key.table], "Key": from_key(write.key)}
    return target | _condition(write)


def _condition(write: Write) -> dict[str, Any]:
    if write.expect is Expect.ANYTHING:
        return {}
    versions = {":expected": write.expect} if isinstance(write.expect, str) else {}
    if isinstance(write, Put):
        versions[":own"] = write.row.version  # botocore resends a write whose reply was lost
    accepted = [f"version = {name}" for name in versions]
    if write.expect is Expect.ABSENT:
        accepted.append("attribute_not_exists(pk)")
    condition: dict[str, Any] = {"ConditionExpression": " OR ".join(accepted)}
    if versions:
        condition["ExpressionAttributeValues"] = {name: {"S": v} for name, v in versions.items()}
    return condition
