"""What the tests of chasing share."""

import json
from datetime import datetime
from types import SimpleNamespace

import app
from chalicelib import wiring
from tests.support.harness import CLIENT
from tests.support.story import Story, ok

EVA = CLIENT["email"]
PETR = "petr@client.example"
DAILY = {"chase_schedule": "custom", "chase_interval": 1, "max_reminders": "unlimited"}


class Chased(Story):
    def __init__(self, handin, *items, client=None, **fields):
        super().__init__(handin, *items, client=CLIENT | (client or {}), **fields)
        handin.run_jobs()

    def post(self, path, **body):
        return self.handin.agent.post(f"{self.url}/{path}", json=body)

    def patch(self, **changes):
        return ok(self.handin.agent.patch(self.url, json=changes))

    def say(self, key, unavailable):
        message = {"text": "Which one?", "unavailable": unavailable}
        ok(self.portal.post(f"/v1/portal/items/{key}/message", json=message))

    def reminders(self, to=EVA):
        return [mail for mail in self.handin.mail(to) if mail["List-Unsubscribe"]]

    def reminded_at(self, to=EVA):
        return [f"{mail.sent_at:%a %m-%d %H:%M}" for mail in self.reminders(to)]

    def next_reminder_at(self):
        moment = self.status()["next_reminder_at"]
        return moment and datetime.fromisoformat(moment)


def to_owner(handin):
    return [mail for mail in handin.mail() if not mail.to.endswith("client.example")]


def stop_url(mail):
    return mail["List-Unsubscribe"].strip("<>")


def ses_reports(handin, mail, **event):
    tags = {"ses:configuration-set": ["handin"]} | {k: [v] for k, v in mail.tags.items()}
    notify(handin, json.dumps({"mail": {"destination": [mail.to], "tags": tags}, **event}))


def notify(handin, message):
    record = {"Sns": {"Message": message, "Subject": None, "MessageAttributes": {}}}
    with wiring.use(handin.runtime):
        app.mail_event({"Records": [record]}, SimpleNamespace(aws_request_id="test"))


def bounces(handin, mail, kind="Permanent"):
    ses_reports(handin, mail, eventType="Bounce", bounce={"bounceType": kind})


def complains(handin, mail, kind="abuse"):
    ses_reports(handin, mail, eventType="Complaint", complaint={"complaintFeedbackType": kind})
