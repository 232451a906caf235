"""A status route as Chalice's and boto3's guides would have it written: the yardstick.

It checks no credential and logs nothing, both of which Handin does.
"""

import os
from datetime import datetime

import boto3
from boto3.dynamodb.conditions import Key
from chalice import Chalice, NotFoundError
from nacl.public import PublicKey, SealedBox
from pydantic import BaseModel

app = Chalice(app_name="stock")
table = boto3.resource("dynamodb").Table(os.environ["TABLE"])


class Item(BaseModel):
    key: str
    label: str
    status: str
    submitted_at: datetime | None = None


class Status(BaseModel):
    intake_id: str
    submitted: int
    items: list[Item]


@app.route("/v1/intakes/{intake_id}/status")
def status(intake_id):
    rows = table.query(KeyConditionExpression=Key("pk").eq(intake_id), ConsistentRead=True)["Items"]
    if not rows:
        raise NotFoundError("There is no such intake.")
    submitted = sum(row["status"] != "pending" for row in rows)
    return Status(intake_id=intake_id, submitted=submitted, items=rows).model_dump(mode="json")


@app.route("/v1/intakes/{intake_id}/secret", methods=["PUT"])
def submit_secret(intake_id):
    box = SealedBox(PublicKey(bytes.fromhex(os.environ["PUBLIC_KEY"])))
    sealed = box.encrypt(app.current_request.raw_body)
    table.put_item(Item={"pk": f"secret#{intake_id}", "sk": "secret", "box": sealed})
