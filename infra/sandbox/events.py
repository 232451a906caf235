"""Calls the app's event functions with the events that SQS and EventBridge would send."""

import json
from types import SimpleNamespace
from uuid import uuid4

import app
from chalicelib import wiring
from chalicelib.adapters.ports import Key
from chalicelib.runtime import Runtime

SWEEP_FUNCTIONS = {"chase": app.chase_sweep, "approve": app.approve_sweep, "jobs": app.jobs_sweep}


def run_job(runtime: Runtime, job: Key) -> None:
    record = {
        "messageId": str(uuid4()),
        "receiptHandle": "sandbox",
        "body": json.dumps([job.partition, job.sort]),
        "eventSource": "aws:sqs",
    }
    with wiring.use(runtime):
        app.run_job({"Records": [record]}, _context())


def sweep(runtime: Runtime, name: str) -> None:
    event = {
        "version": "0",
        "id": str(uuid4()),
        "detail-type": "Scheduled Event",
        "source": "aws.events",
        "account": "123456789012",
        "time": runtime.now().isoformat(),
        "region": "eu-central-1",
        "resources": [],
        "detail": {},
    }
    with wiring.use(runtime):
        SWEEP_FUNCTIONS[name](event, _context())


def _context() -> SimpleNamespace:
    return SimpleNamespace(aws_request_id=str(uuid4()))
