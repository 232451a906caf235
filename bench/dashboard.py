"""The dashboard in a large account: `python -m bench.dashboard [INTAKES]`."""

import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from chalicelib.schema.intakes import NewIntake
from chalicelib.services.access import Call
from chalicelib.services.creating import create_intake
from tests.browser.dashboard import Dashboard
from tests.support.harness import running
from tests.support.story import DECISION, LOGO, TEXT, ok

ROUNDS = 5


def fill(handin, count):
    """Every intake has a decision waiting, which is the worst case for "Needs you"."""
    call = Call(handin.runtime, bearer=handin.token())
    for number in range(count):
        client = {"name": f"Client {number}", "email": f"client{number}@client.example"}
        definition = {
            "project_name": f"Project {number:05}",
            "client": client,
            "items": [TEXT, LOGO, DECISION],
        }
        create_intake(call, NewIntake.parse(definition))


def report(name, act):
    times = []
    for round_number in range(ROUNDS):
        start = time.perf_counter()
        act(round_number)
        times.append(time.perf_counter() - start)
    print(
        f"{name}: median {statistics.median(times) * 1000:.0f} ms, worst {max(times) * 1000:.0f} ms"
    )


def measure(browser, handin):
    page = browser.new_page()
    dashboard = Dashboard(page, handin).sign_in_as("owner")
    devtools = page.context.new_cdp_session(page)
    devtools.send("Network.enable")
    devtools.send("Network.setCacheDisabled", {"cacheDisabled": True})

    def search(number):
        dashboard.fill({"Search": f"project {number:05}"})
        page.wait_for_function(
            "(name) => document.querySelector('.intakes a').text === name",
            arg=f"Project {number:05}",
        )

    report("GET /v1/needs", lambda _: ok(handin.owner.get("/v1/needs")))
    report("GET /v1/intakes?q=", lambda _: ok(handin.owner.get("/v1/intakes?q=00042")))
    report("Needs you, from a blank page", lambda _: dashboard.open())
    report("Intakes, from a blank page", lambda _: dashboard.open("intakes"))
    report("Search, with the 250 ms typing pause", search)


def main(count=10_000):
    with tempfile.TemporaryDirectory() as folder, running(Path(folder)) as handin:
        fill(handin, count)
        with (
            sync_playwright() as playwright,
            playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
        ):
            measure(browser, handin)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
