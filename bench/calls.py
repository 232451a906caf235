"""AWS calls and billed units of every route and tool, and of what must not grow with the table."""

from collections import defaultdict
from contextlib import contextmanager

import boto3

from bench import report
from bench.fixtures import answered, batches, copies, fresh_handin, stand_in
from bench.meter import Meter, calls
from bench.tour import take_tour
from chalicelib.adapters.aws import dynamodb_items
from chalicelib.services import jobs
from tests.agents.mcp_support import message, use
from tests.support.story import ok

SIZES = (1, 10, 100)
LIST_CALLS = 6


def cell(used):
    return f"{calls(used)} / {used['read units']:g} / {used['write units']:g}"


def metered_tour(aws, meter, size):
    found = {}

    @contextmanager
    def measure(name):
        with meter.counting() as found[name]:
            yield

    with fresh_handin(aws) as handin:
        take_tour(handin, size, measure)
    return found


def report_routes(aws, meter):
    tours = [metered_tour(aws, meter, size) for size in SIZES]
    used = {name: [tour[name] for tour in tours] for name in sorted(tours[0], key=by_path)}
    header = ["Calls / read units / write units", *(f"Items: {size}" for size in SIZES)]
    report.table(header, [[f"`{name}`", *map(cell, each)] for name, each in used.items()])
    growing = {name: each for name, each in used.items() if calls(each[-1]) > calls(each[0])}
    steady = f"{len(used) - len(growing)} of {len(used)}"
    report.figure("Calls that do not grow with items", steady, "all", not growing)
    for name, each in growing.items():
        report.figure(f"  {name}", ", ".join(str(calls(counts)) for counts in each))


def by_path(name):
    return name.partition(" ")[2] or "~", name


def probes(handin, story):
    return {
        "idle sweep": lambda: jobs.sweep(handin.runtime, "chase"),
        "status poll": story.status,
        "list": lambda: ok(handin.agent.get("/v1/intakes")),
        "search": lambda: ok(handin.agent.get("/v1/intakes?q=vzorova")),
        "list_intakes": lambda: use(handin.agent, "list_intakes"),
        "folders": lambda: ok(handin.agent.get("/v1/folders")),
        "usage": lambda: ok(handin.agent.get("/v1/usage")),
    }


def add_to_table(story, count):
    """Only the copies' list rows and timers, for speed. No probe reads their other rows."""
    table = story.handin.runtime.rows._tables["main"]
    rows = (put.row for _, _, puts in copies(story, count) for put in puts)
    wanted = (row for row in rows if row.due or row.key.partition.startswith("list#"))
    dynamodb = boto3.client("dynamodb")
    for batch in batches(wanted, 25):
        puts = [{"PutRequest": {"Item": dynamodb_items.from_row(row)}} for row in batch]
        dynamodb.batch_write_item(RequestItems={table: puts})


def report_large_table(aws, meter, count=10_000):
    found = defaultdict(list)
    with fresh_handin(aws) as handin:
        folder = ok(handin.agent.post("/v1/folders", json={"name": "Restaurants"}))
        story = answered(handin, 10, answers=3, folder_id=folder["id"])
        handin.run_jobs()
        for more in (9, count - 10):
            add_to_table(story, more)
            for name, probe in probes(handin, story).items():
                with meter.counting() as used:
                    probe()
                found[name].append(used)
    for name, (few, many) in found.items():
        label, value = f"{name}, 10 and {count:,} intakes", f"{cell(few)} and {cell(many)}"
        if name in ("idle sweep", "status poll"):
            report.figure(label, value, "the same", few == many)
        else:
            report.figure(label, value, f"at most {LIST_CALLS} calls", calls(many) <= LIST_CALLS)


def report_reply_sizes():
    """What an agent's model has to read."""
    with fresh_handin() as handin:
        tools = handin.agent.post("/mcp", json=message("tools/list"))
        status = handin.agent.get(f"{answered(handin, 10).url}/status")
    for name, reply in (("tools/list", tools), ("a status of ten answered items", status)):
        report.figure(f"Size of {name}", f"{len(reply.content) / 1000:.1f} KB")


def run():
    with stand_in() as aws, Meter().attached() as meter:
        report_routes(aws, meter)
        report_large_table(aws, meter)
    report_reply_sizes()
