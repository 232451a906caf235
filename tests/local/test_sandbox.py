"""The sandbox's own routes, on both back ends."""

from datetime import datetime, timedelta

from tests.support.harness import CLIENT


def test_mail_is_listed_with_its_envelope_and_the_sandbox_time(handin):
    handin.create()
    assert handin.anonymous.post("/_sandbox/clock", json={}).status_code == 200
    (message,) = handin.anonymous.get("/_sandbox/mail").json()["messages"]
    assert message["to"] == CLIENT["email"]
    assert datetime.fromisoformat(message["sent_at"]) == handin.now
    assert "Subject: " in message["raw"]


def test_a_file_goes_in_and_out(handin):
    made = handin.create([{"key": "menu", "type": "file", "label": "Menu"}])
    portal = handin.portal(handin.mail()[0].portal_url)
    r = handin.upload(portal, "menu", "a.txt", b"hello")
    assert r.is_success, r.text
    with handin.aws_calls() as calls:
        url = handin.agent.get(f"/v1/intakes/{made['intake_id']}/results").json()["results"][
            "menu"
        ]["url"]
    print(calls)
    assert handin.anonymous.get(url, follow_redirects=True).content == b"hello"
    handin.advance(days=20)
    print(handin.agent.get(f"/v1/intakes/{made['intake_id']}/status").json())
