"""Cold starts and warm CPU time of the built bundle, beside a stock Chalice app."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import NamedTuple

import boto3
import chalice
from werkzeug import Request

from bench import report
from bench.fixtures import answered, fresh_handin, link_of, scratch, stand_in
from infra.deploy import bundle, wheels
from infra.local.gateway import proxy_event
from infra.sandbox.aws import CONFIGURATION_SET
from tests.agents.mcp_support import message
from tests.support.harness import CLIENT
from tests.support.story import ok

STOCK = Path(__file__).with_name("stock")
ITEMS, ANSWERED = 30, 15
COLD_ROUNDS, WARM_ROUNDS, WARM_CALLS = 15, 5, 100
STATUS = "/v1/intakes/{intake_id}/status"
# Lambda's part. It has imported json and logging before it loads a handler.
RUNTIME = """
import json, logging, sys, time
event, calls = json.loads(sys.argv[1]), int(sys.argv[2])
from app import app
reply = app(event, None)
assert reply["statusCode"] == 200, reply
replied, began = time.monotonic(), time.process_time()
for _ in range(calls):
    assert app(event, None)["statusCode"] == 200
print(replied, (time.process_time() - began) / (calls or 1), file=sys.stderr)
"""


class Function(NamedTuple):
    folder: Path
    environment: dict[str, str]
    event: dict

    def start(self, calls=0):
        """Milliseconds from launch to the first reply, and of CPU for each further call."""
        # -B: Lambda's code is read-only. -S -P: nothing is found outside the bundle.
        command = [sys.executable, "-B", "-S", "-P", "-c", RUNTIME, json.dumps(self.event)]
        environment = self.environment | {"PYTHONPATH": str(self.folder)}
        began = time.monotonic()
        done = subprocess.run([*command, str(calls)], env=environment, capture_output=True)
        assert not done.returncode, done.stderr.decode()
        replied, cpu = map(float, done.stderr.split()[-2:])
        return (replied - began) * 1000, cpu * 1000


def build(folder):
    """The stock app is laid out as by `chalice package`: sources and wheels, with no bytecode."""
    bundle.build_bundle(folder / "handin", wheels.Target.here())
    stock, compiled = folder / "stock", folder / "compiled"
    wheels.install(stock, wheels.Target.here(), STOCK / "requirements.txt")
    shutil.copy(STOCK / "app.py", stock)
    (stock / "chalice").mkdir()
    for name in bundle.CHALICE_RUNTIME:
        shutil.copy(Path(chalice.__file__).with_name(name), stock / "chalice")
    shutil.copytree(stock, compiled)
    compile_all = [sys.executable, "-m", "compileall", "-q", "--invalidation-mode=unchecked-hash"]
    subprocess.run([*compile_all, compiled], check=True)


def functions(folder, handin):
    story = answered(handin, ITEMS, answers=ANSWERED)
    czech = answered(handin, ITEMS, answers=ANSWERED, client=CLIENT | {"language": "cs"})
    table = handin.runtime.rows._tables["main"]
    _store(table, story.id, ok(handin.agent.get(story.url))["items"])
    _store(table, "lean", story.status()["items"])
    ours, key = (folder / "handin", _environment(handin)), handin.token()
    poll = _event(STATUS, key, intake_id=story.id)
    theirs = _aws() | {"TABLE": table}
    return {
        "stock": Function(folder / "stock", theirs, poll),
        "stock with .pyc": Function(folder / "compiled", theirs, poll),
        "lean stock": Function(folder / "stock", theirs, _event(STATUS, key, intake_id="lean")),
        "status": Function(*ours, poll),
        "portal load": Function(*ours, _event("/v1/portal", link_of(story))),
        "portal load in Czech": Function(*ours, _event("/v1/portal", link_of(czech))),
        "MCP tools/list": Function(*ours, _event("/mcp", key, message("tools/list"))),
    }


def _store(table, intake_id, items):
    """One row for each item, with the fields that have a value."""
    rows = boto3.resource("dynamodb").Table(table)
    for place, item in enumerate(items):
        fields = {name: value for name, value in item.items() if value not in (None, {}, [])}
        rows.put_item(Item={"pk": intake_id, "sk": f"item#{place:03}", **fields})


def _aws():
    return {name: value for name, value in os.environ.items() if name.startswith("AWS_")}


def _environment(handin):
    runtime = handin.runtime
    return _aws() | {
        "HANDIN_STACK": "bench",
        "HANDIN_BASE_URL": handin.base_url,
        "HANDIN_TABLE": runtime.rows._tables["main"],
        "HANDIN_SECRETS_TABLE": runtime.rows._tables["secrets"],
        "HANDIN_FILES_BUCKET": "unused",
        "HANDIN_KMS_KEY": "unused",
        "HANDIN_QUEUE_URL": "unused",
        "HANDIN_WEBHOOK_QUEUE_URL": "unused",
        "HANDIN_MAIL_FROM": runtime.settings.mail_from,
        "HANDIN_MAIL_CONFIGURATION_SET": CONFIGURATION_SET,
    }


def _event(resource, token, body=None, **parameters):
    headers = {"Authorization": f"Bearer {token}"}
    request = Request.from_values(method="POST" if body else "GET", headers=headers, json=body)
    return proxy_event(request, resource.format(**parameters), resource, parameters)


def interleaved(contenders, rounds, measure):
    """The median for each. The first round only fills the system's file cache."""
    found = defaultdict(list)
    for _ in range(rounds + 1):
        for name, function in contenders.items():
            found[name].append(measure(function))
    return {name: median(values[1:]) for name, values in found.items()}


def report_cold(contenders):
    starting = {name: function for name, function in contenders.items() if name != "lean stock"}
    ms = interleaved(starting, COLD_ROUNDS, lambda function: function.start()[0])
    stock, compiled = ms.pop("stock"), ms.pop("stock with .pyc")
    report.figure("Cold start, stock app", f"{stock:.0f} ms; {compiled:.0f} ms with .pyc")
    for name, own in ms.items():
        ratios = f"{own:.0f} ms: {own / stock:.2f}x; {own / compiled:.2f}x of .pyc"
        report.figure(f"Cold start, {name}", ratios, "at most 0.5x", own <= stock / 2)


def report_warm(contenders):
    polling = {name: contenders[name] for name in ("status", "stock", "lean stock")}
    own, *stock = interleaved(polling, WARM_ROUNDS, lambda f: f.start(WARM_CALLS)[1]).values()
    for rows, ms in zip(("whole items", "only the fields that it shows"), stock, strict=True):
        value = f"{own:.2f} ms of {ms:.2f} ms: {own / ms:.2f}x"
        report.figure(f"Warm CPU; stock rows hold {rows}", value, "at most 0.5x", own <= ms / 2)


def report_bundle(folder):
    bundle.pack(folder / "handin", folder / "bundle.zip")
    packed = (folder / "bundle.zip").stat().st_size
    unpacked = sum(file.stat().st_size for file in (folder / "handin").rglob("*") if file.is_file())
    report.figure("Bundle", f"{packed / 10**6:.0f} MB; {unpacked / 10**6:.0f} MB unpacked")


def run():
    with scratch() as folder, stand_in() as aws, fresh_handin(aws) as handin:
        build(folder)
        contenders = functions(folder, handin)
        report_cold(contenders)
        report_warm(contenders)
        report_bundle(folder)
