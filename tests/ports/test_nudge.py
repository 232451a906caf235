"""The contract of the nudge port, on threads and SQS."""

from chalicelib.adapters.ports import Key
from chalicelib.runtime import real_time
from chalicelib.store.jobs import job_key
from chalicelib.store.webhooks import Channel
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


def test_on_sqs_webhooks_have_a_queue_of_their_own(stack):
    webhooks = [Channel("a", "wh").wake(real_time()).row.key, job_key("intake#1", "announce_1")]
    others = [job_key("intake#1", "mail_client"), job_key("intake#1", "export_1")]
    stack.nudge.nudge([*others, *webhooks])
    assert set(stack.empty("WebhookQueue")) == set(webhooks)
    assert set(stack.empty("JobQueue")) == set(others)
