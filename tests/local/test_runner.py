"""The lanes of the job runner."""

from threading import Event

import pytest

from chalicelib.adapters.ports import Key
from infra.local.runner import JobRunner
from tests.support.processes import eventually


class Jobs:
    """Those named "slow" wait until the test ends or lets them go."""

    def __init__(self):
        self.done, self.go = [], Event()
        self.runner = JobRunner(self._run)

    def _run(self, job):
        if job.sort.startswith("slow"):
            self.go.wait()
        if job.sort == "broken":
            raise RuntimeError
        self.done.append(job)


@pytest.fixture
def jobs():
    jobs = Jobs()
    yield jobs
    jobs.go.set()
    jobs.runner.stop()


def slow(partition, count=30):
    return [Key(partition, f"slow {number}") for number in range(count)]


def test_slow_endpoints_hold_up_neither_other_endpoints_nor_other_jobs(jobs):
    for endpoint in range(10):
        jobs.runner.nudge(slow(f"webhook#{endpoint}"))
    quick = {Key("webhook#healthy", "deliver"), Key("intake#1", "mail")}
    jobs.runner.nudge(list(quick))
    assert eventually(lambda: set(jobs.done) == quick)


def test_a_backlog_does_not_hold_up_fresh_jobs(jobs):
    jobs.runner.catch_up(slow("intake#old"))
    jobs.runner.nudge([Key("intake#new", "mail")])
    assert eventually(lambda: jobs.done) == [Key("intake#new", "mail")]


def test_slow_mail_does_not_hold_up_the_announcement_of_an_event(local, jobs):
    hook = {"url": f"{local.base_url}/hook", "events": ["intake.archived"]}
    local.agent.post("/v1/webhooks", json=hook).raise_for_status()
    intake = local.create(send=False)["intake_id"]
    jobs.runner.nudge(slow("intake#mailing"))
    with local.swap(nudge=jobs.runner):
        local.agent.post(f"/v1/intakes/{intake}/archive").raise_for_status()
    assert intake in eventually(lambda: jobs.done)[0].partition


def test_a_waiting_job_is_not_queued_twice(jobs):
    waiting = Key("intake#2", "mail")
    jobs.runner.nudge([*slow("intake#1"), waiting])
    jobs.runner.catch_up([waiting])
    jobs.go.set()
    jobs.runner.settle()
    assert (jobs.done.count(waiting), len(jobs.done)) == (1, 31)


def test_failing_jobs_do_not_stop_their_lane(jobs):
    jobs.runner.nudge([*(Key(str(n), "broken") for n in range(10)), Key("intake#1", "mail")])
    jobs.runner.settle()
    assert jobs.done == [Key("intake#1", "mail")]
