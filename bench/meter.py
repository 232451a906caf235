"""Counts the calls that Handin's AWS clients make, and the units that DynamoDB would bill.

The rules are those of DynamoDB's guide, "DynamoDB read and write operations". A write is billed
by the row that it replaces too, so the meter keeps a copy of every row that it sees written.
"""

from bisect import bisect
from collections import Counter
from contextlib import ExitStack, contextmanager
from itertools import accumulate
from math import ceil

from chalicelib.adapters.aws.clients import client

SERVICES = ("dynamodb", "kms", "s3", "sesv2", "sqs")
READ_UNIT_BYTES, WRITE_UNIT_BYTES = 4096, 1024
PAGE_BYTES = 2**20
INDEXED = ("due_shard", "due_at")


class Meter:
    def __init__(self):
        self.counts = Counter()
        """Calls, as in `dynamodb.Query`, beside `read units`, `write units` and `jobs`."""
        self.rows = {}

    @contextmanager
    def counting(self):
        """Yields a counter that holds, after the block, what the block used."""
        before, used = self.counts.copy(), Counter()
        yield used
        used.update(self.counts - before)

    @contextmanager
    def attached(self):
        with ExitStack() as stack:
            for service in SERVICES:
                events = client(service).meta.events
                for name, hook in (("before-parameter-build", _keep), ("after-call", self._note)):
                    events.register(name, hook)
                    stack.callback(events.unregister, name, hook)
            yield self

    def _note(self, model, parsed, context, **_):
        request, applied = context["metered"], "Error" not in parsed
        self.counts[f"{model.service_model.service_name}.{model.name}"] += 1
        match model.name:
            case "BatchGetItem":
                self.counts["read units"] += sum(self._batch(request["RequestItems"]))
            case "Query":  # The page is rounded as a whole.
                _end_page(parsed)
                units = _units(sum(map(size, parsed["Items"])), READ_UNIT_BYTES)
                self.counts["read units"] += units if request.get("ConsistentRead") else units / 2
            case "PutItem" | "DeleteItem":
                self._write(request, 1, applied)
            case "TransactWriteItems":
                for action in request["TransactItems"]:
                    self._write(*action.values(), 2, applied)
            case "SendMessageBatch":
                self.counts["jobs"] += len(request["Entries"])

    def _batch(self, tables):
        """Each row is rounded alone, and an absent one costs a unit."""
        for table, wanted in tables.items():
            for key in wanted["Keys"]:
                yield _units(size(self.rows.get(_place(table, key), {})), READ_UNIT_BYTES)

    def _write(self, request, factor, applied):
        place = _place(request["TableName"], request.get("Item") or request["Key"])
        old = self.rows.get(place, {})
        new = request.get("Item", {})
        self.counts["write units"] += factor * _units(max(size(old), size(new)), WRITE_UNIT_BYTES)
        if applied:
            self.counts["write units"] += _index_writes(old, new)
            self.rows[place] = new


def size(item):
    """Names and strings count in UTF-8, and a number as one byte plus one for two digits."""
    return sum(len(name) + _value_size(value) for name, value in item.items())


def calls(counts):
    return sum(count for name, count in counts.items() if "." in name)


def _value_size(value):
    return len(value["S"].encode()) if "S" in value else ceil(len(value["N"]) / 2) + 1


def _end_page(reply):
    """DynamoDB ends a page at 1 MB. The stand-in does not, and would hide the further calls."""
    sizes = list(accumulate(map(size, reply["Items"])))
    if (fitting := bisect(sizes, PAGE_BYTES)) < len(sizes):
        del reply["Items"][fitting:]
        reply["LastEvaluatedKey"] = {name: reply["Items"][-1][name] for name in ("pk", "sk")}


def _index_writes(old, new):
    """Entering or leaving the keys-only index is one write, and moving within it is two."""
    entries = [[row[name] for name in INDEXED] for row in (old, new) if INDEXED[0] in row]
    return 0 if len(entries) == 2 and entries[0] == entries[1] else len(entries)


def _units(byte_count, unit):
    return max(1, ceil(byte_count / unit))


def _place(table, item):
    return table, item["pk"]["S"], item["sk"]["S"]


def _keep(params, context, **_):
    context["metered"] = params
