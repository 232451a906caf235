"""The contract of the nudge port, on threads and SQS."""

from chalicelib.adapters.ports import Key
from infra.local.runner import JobRunner
from infra.sandbox.aws import ThroughQueue


def test_every_nudged_job_runs(backend, request):
    ran = []
    nudge = runner = JobRunner(ran.append)
    if backend == "moto":
        nudge = ThroughQueue(request.getfixturevalue("stack"), runner)
    jobs = [Key('intake#"ž"', f"task#{number:02}") for number in range(23)]
    nudge.nudge([])
    nudge.nudge(jobs)
    runner.settle()
    assert sorted(ran) == jobs
