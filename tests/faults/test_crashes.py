"""The one-machine server, ended by `kill -9` while it is busy."""

import random
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from threading import Event

import httpx

from tests.faults.machine import ITEMS, LOOPBACK, Ledger, Machine
from tests.faults.scale import scaled
from tests.support.processes import eventually
from tests.support.story import TEXT
from tests.webhooks.receiver import receiving

KILLS, CLIENTS = scaled(3, 50), 4
EVENTS = ["item.submitted", "intake.completed", "secret.revealed"]


def kill_under_load(machine, ledger, after):
    def keep_handing_in(client):
        with suppress(httpx.TransportError):
            while True:
                ledger.hand_in(reveal=client % 2)

    with machine.running(), ThreadPoolExecutor(CLIENTS) as pool:
        enough = len(ledger) + after
        clients = pool.map(keep_handing_in, range(CLIENTS))
        try:
            eventually(lambda: len(ledger) >= enough)
        finally:
            machine.process.kill()
        list(clients)


def is_settled(machine, receiver, url):
    """Its events were delivered, and its invitation has left or waits to be sent again."""
    events = machine.call("GET", f"{url}/events")["events"]
    heard = {body["event_id"] for body in receiver.bodies if url.endswith(body["intake_id"])}
    is_mailed = any(event["event"].startswith("mail.") for event in events)
    return is_mailed and len(heard) == sum(event["event"] in EVENTS for event in events)


def test_nothing_acknowledged_is_lost_however_often_the_server_is_killed(tmp_path):
    machine, moments = Machine(tmp_path, **LOOPBACK), random.Random(9)
    ledger = Ledger(machine)
    with receiving() as receiver:
        with machine.running():
            machine.call("POST", "/v1/webhooks", {"url": receiver.url, "events": EVENTS})
        for _ in range(KILLS):
            kill_under_load(machine, ledger, after=moments.randint(8, 40))
        with machine.running():
            ledger.check_answers()
            ledger.check_secrets()
            for url in ledger.intakes:
                eventually(lambda url=url: is_settled(machine, receiver, url))
    with closing(sqlite3.connect(tmp_path / "handin.sqlite")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert machine.log == []
    print(f"{KILLS} kills, {len(ledger)} acknowledged changes, {len(ledger.intakes)} intakes")


def test_a_job_that_a_kill_cut_short_does_not_wait_for_its_lease(tmp_path):
    machine, killed = Machine(tmp_path, **LOOPBACK), Event()
    with receiving() as receiver:
        receiver.replies.append(lambda handler: killed.wait(60))
        with machine.running():
            machine.call("POST", "/v1/webhooks", {"url": receiver.url, "events": EVENTS[:1]})
            machine.call("PUT", f"{ITEMS}/tagline", {"value": "Hello"}, machine.create(TEXT)[1])
            receiver.wait_for(1)
        killed.set()
        with machine.running():
            receiver.wait_for(2)
    assert receiver.bodies[0] == receiver.bodies[1]
