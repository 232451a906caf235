"""Input past a stated limit, sent to a real server whose memory and CPU time are capped."""

import json
import os
import re
import resource
import sys
from pathlib import Path

import pytest

from tests import samples
from tests.checks import costly
from tests.faults.machine import ITEMS, LOOPBACK, Machine
from tests.support.harness import CLIENT
from tests.support.story import LOGO, MENU, PHOTOS, SECRET, TEXT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the caps")

MORE_MEMORY = 250 * 2**20
CPU_SECONDS = 10
LIST = {"type": "structured", "schema": {"items": {"type": "string"}}}
WIDE = {"type": "text", "pattern": "[ab]*a[ab]{900}c"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Machine(tmp_path_factory.mktemp("capped"), **LOOPBACK).running() as machine:
        pid = machine.process.pid
        held = int(re.search(r"VmData:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])
        resource.prlimit(pid, resource.RLIMIT_DATA, (held * 1024 + MORE_MEMORY,) * 2)
        yield machine


@pytest.fixture
def machine(server):
    """The system ends the server if one test takes more CPU time than this."""
    pid = server.process.pid
    ticks = sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]))
    cap = ticks // os.sysconf("SC_CLK_TCK") + CPU_SECONDS
    resource.prlimit(pid, resource.RLIMIT_CPU, (cap, resource.RLIM_INFINITY))
    return server


def many(count, item):
    return [{**item, "key": f"item_{number}", "label": "Item"} for number in range(count)]


def posting(content, path="/v1/intakes"):
    return lambda machine: machine.request("POST", path, content=content)


def defining(items, **fields):
    body = {"project_name": "Bistro website", "client": CLIENT, "items": items, **fields}
    return posting(json.dumps(body))


def answering(item, value):
    def send(machine):
        _, token = machine.create(*many(1, item))
        return machine.request("PUT", f"{ITEMS}/item_0", {"value": value}, token)

    return send


def announcing(size):
    def send(machine):
        file = {"filename": "menu.pdf", "size": size}
        return machine.request("POST", f"{ITEMS}/menu/uploads", file, machine.create(MENU)[1])

    return send


def uploading(make):
    def send(machine):
        _, token = machine.create(LOGO)
        return machine.request("POST", machine.upload(token, "logo", "logo", make()), token=token)

    return send


def finishing(item, draft):
    """Each draft alone is within what one check may cost."""

    def send(machine):
        _, token = machine.create(*(items := many(100, item)))
        for each in items:
            machine.call("PUT", f"{ITEMS}/{each['key']}/draft", {"value": draft}, token)
        return machine.request("POST", "/v1/portal/finish", token=token)

    return send


def answering_all(machine):
    _, token = machine.create(*(items := many(8, TEXT)))
    paths = (f"{ITEMS}/{item['key']}" for item in items)
    return first_refused(machine.request("PUT", p, {"value": "a" * 290_000}, token) for p in paths)


def repeating(method, path, body):
    """The number of the request stands in for each `{}`."""

    def send(machine):
        requests = ((path.replace("{}", n), body.replace("{}", n)) for n in map(str, range(300)))
        return first_refused(machine.request(method, p, content=b) for p, b in requests)

    return send


def first_refused(replies):
    return next(reply for reply in replies if not reply.is_success)


def with_schema(schema):
    return {"type": "structured", "schema": schema}


OTHERS = [{"email": f"other{number}@client.example"} for number in range(20_000)]
HOOK = {"url": "http://127.0.0.1/{}", "events": ["intake.archived"]}  # never called
DEEP = "[" * 400_000 + "]" * 400_000
# Each with a part of the refusal that it earns.
CASES = {
    "body size": (posting(" " * 1_000_001), "1 MB"),
    "body size far past": (posting(" " * 30_000_000), "1,000,000 bytes"),
    "nesting": (posting(DEEP), "20 levels"),
    "nesting over MCP": (posting(DEEP, "/mcp"), "20 levels"),
    "item count": (defining(many(101, TEXT)), "100"),
    "item count far past": (defining([{}] * 200_000), "100"),
    "unknown fields": (defining([TEXT], **{f"field_{n}": 0 for n in range(50_000)}), "field_0"),
    "secret count": (defining(many(21, SECRET)), "20 secrets"),
    "recipients": (defining([TEXT], client=CLIENT | {"also_notify": OTHERS}), "also_notify"),
    "options": (defining(many(1, {"type": "select", "options": [0] * 300_000})), "options"),
    "definition size": (defining(many(100, with_schema({"title": "a" * 9000}))), "300 KB"),
    "costly pattern": (defining([TEXT | {"pattern": "((a{99}){99}){99}"}]), "costly"),
    "costly together": (defining(many(100, TEXT | {"pattern": "a{11000}"})), "Together"),
    "costly schema": (defining(many(1, with_schema(costly.doubling_refs(18)))), "written out"),
    "answer size": (answering(TEXT, "a" * 900_000), "too long"),
    "all answers": (answering_all, "too long together"),
    "secret size": (answering(SECRET, "a" * 32_001), "too long"),
    "backtracking": (answering(TEXT | {"pattern": "(a+)+b"}, "a" * 200_000), "expected way"),
    "costly match": (answering(WIDE, costly.coin_tosses(290_000)), "too long"),
    "costly validation": (answering(LIST, [1] * 100_000), "too long"),
    "file size": (announcing(501 * 2**20), "500 MB"),
    "file count": (defining([PHOTOS | {"constraints": {"min_count": 101}}]), "100"),
    "folders": (repeating("POST", "/v1/folders", '{"name": "Folder {}"}'), "200"),
    "templates": (repeating("PUT", "/v1/templates/t{}", json.dumps({"items": [TEXT]})), "100"),
    "webhooks": (repeating("POST", "/v1/webhooks", json.dumps(HOOK)), "20 webhooks"),
    "huge dimensions": (uploading(lambda: samples.png_claiming(60_000, 60_000)), "many pixels"),
    "nested entities": (uploading(costly.laughs), "XML entities"),
    "costly drafts to match": (finishing(WIDE, costly.coin_tosses(19_000)), "too long together"),
    "costly drafts to validate": (finishing(LIST, [1] * 9_000), "too long together"),
}


@pytest.mark.parametrize("name", CASES)
def test_input_past_a_limit_is_refused_with_its_cause(machine, name):
    send, cause = CASES[name]
    reply = send(machine)
    assert reply.status_code in (400, 409, 413, 422), reply.text[:500]
    assert cause in reply.text, reply.text[:500]
    assert len(reply.content) < 1_000_000
