import json
import logging
from concurrent.futures import ThreadPoolExecutor

import pytest

from chalicelib.adapters.ports import Delete, Stale
from chalicelib.domain.errors import Unavailable
from chalicelib.store.address import Address
from tests.support.faults import Failing
from tests.support.story import SECRET, Story, ok, refusal

PASSWORD = "correct-horse-battery"
LONG_TEXTS = [{"key": f"text{n}", "type": "longtext", "label": "Text"} for n in range(7)]


def sealed(handin, value=PASSWORD):
    story = Story(handin, SECRET)
    story.submit("hosting", value)
    return story


def reveal(story, caller):
    return caller.post(f"{story.url}/items/hosting/reveal")


def box_key(story):
    return Address(story.handin.account_id, story.id).box_key("hosting")


@pytest.mark.parametrize("value", [" dva  klíče<&> ", "-----BEGIN\r\nabc\nEND-----\n"])
def test_results_reveal_the_same_characters_once(handin, value):
    story, reader = sealed(handin, value), handin.key("secrets:read")
    first, second = story.results(reader), story.results(reader)
    assert (first["results"], first["meta"]["hosting"]["first_reveal"]) == (
        {"hosting": value},
        True,
    )
    assert (second["results"], second["meta"]["hosting"]["secret_state"]) == ({}, "revealed")
    assert second["meta"]["hosting"]["revealed_by"]["type"] == "key"
    assert not handin.runtime.rows.get([box_key(story)])


def test_only_those_who_may_and_mean_to_spend_a_secret(handin):
    story, admin = sealed(handin), handin.key("admin")
    for caller, query in [
        (handin.agent, {"reveal_secrets": True}),
        (handin.key("intakes:read"), {}),
        (handin.key("secrets:read"), {"reveal_secrets": False}),
        (admin, {}),
        (handin.owner, {"reveal_secrets": True}),
    ]:
        results = story.results(caller, **query)
        assert (results["results"], results["meta"]["hosting"]["secret_state"]) == ({}, "sealed")
    assert refusal(reveal(story, handin.member)) == (403, "forbidden")
    handin.key("secrets:read").head(f"{story.url}/results")
    assert handin.key("secrets:read").get(f"{story.url}/results?onlynew=1").status_code == 422
    assert story.results(admin, reveal_secrets=True)["results"] == {"hosting": PASSWORD}


def test_only_new_does_not_hide_a_secret_that_is_still_sealed(handin):
    story, reader = sealed(handin), handin.key("secrets:read")
    story.results(reader, reveal_secrets=False)
    assert story.results(reader, only_new=True)["results"] == {"hosting": PASSWORD}


def race(handin, callers, pool):
    story = sealed(handin)
    replies = list(pool.map(lambda caller: reveal(story, caller), callers))
    [winner] = [reply for reply in replies if reply.is_success]
    [event] = story.events("secret.revealed")
    assert winner.json() == {"value": PASSWORD}
    for loser in (reply for reply in replies if reply is not winner):
        assert refusal(loser) == (409, "already_revealed")
        told = loser.json()["revealed_by"], loser.json()["revealed_at"]
        assert told == (event["actor"], event["created_at"])


def test_of_ten_racing_reveals_one_wins_and_nine_learn_who(handin):
    callers = [handin.owner, *(handin.key("secrets:read") for _ in range(9))]
    with ThreadPoolExecutor(10) as pool:
        # moto slows with every row. The faults tests run all rounds on a faster emulator.
        for _ in range(200 if handin.backend == "local" else 5):
            race(handin, callers, pool)


def test_results_too_large_for_lambda_spend_nothing(local):
    story = Story(local, *(SECRET | {"key": f"k{n}"} for n in range(20)), *LONG_TEXTS)
    for n in range(20):
        story.submit(f"k{n}", "x" + "\x01" * 31_000)
    for item in LONG_TEXTS:
        story.submit(item["key"], '"' * 140_000)
    assert refusal(local.key("secrets:read").get(f"{story.url}/results")) == (413, "too_large")
    assert story.events("secret.revealed") == []


def test_the_largest_answers_and_a_secret_fit_lambdas_reply_over_mcp(local):
    story = Story(local, SECRET, *LONG_TEXTS)
    story.submit("hosting", PASSWORD)
    for item in LONG_TEXTS:
        story.submit(item["key"], '"' * 140_000)
    call = {"name": "get_intake_results", "arguments": {"intake_id": story.id}}
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    reply = local.key("secrets:read").post("/mcp", json=body)
    assert ok(reply)["result"]["structuredContent"]["results"]["hosting"] == PASSWORD
    assert len(json.dumps(reply.text)) < 6 * 2**20


def test_a_kms_failure_spends_nothing(handin):
    story, reader = sealed(handin), handin.key("secrets:read")
    with handin.swap(keys=Failing(handin.runtime.keys, "unwrap", Unavailable("KMS"))):
        assert refusal(reveal(story, reader)) == (503, "unavailable")
        assert ok(reveal(story, reader)) == {"value": PASSWORD}


@pytest.mark.parametrize("error", [Stale(), Unavailable("timed out")], ids=["resent", "lost"])
def test_a_write_that_landed_unheard_still_shows_the_secret(handin, error):
    story, reader = sealed(handin), handin.key("secrets:read")
    ok(reader.get("/v1/folders"))
    with handin.swap(rows=Failing(handin.runtime.rows, "commit", error, applied=True)):
        assert story.results(reader)["results"] == {"hosting": PASSWORD}
    assert len(story.events("secret.revealed")) == 1


def test_no_plaintext_reaches_a_row_a_log_a_mail_or_the_portal(handin, caplog):
    caplog.set_level(logging.INFO)
    story = Story(handin, SECRET | {"constraints": {"max_chars": 30}})
    seen = [story.put("hosting", PASSWORD * 2).text, story.put("hosting", PASSWORD).text]
    seen += [story.put("hosting", [PASSWORD]).text, str(handin.runtime.rows.get([box_key(story)]))]
    seen += [story.portal.get("/v1/portal").text, handin.owner.get(story.url).text]
    ok(reveal(story, handin.key("secrets:read")))
    seen += [*(mail.text + mail.html for mail in handin.mail()), str(story.rows()), caplog.text]
    assert not [text for text in seen if PASSWORD in text]
    files = (path for path in handin.folder.rglob("*") if path.is_file())
    assert not [path for path in files if PASSWORD.encode() in path.read_bytes()]


def test_a_revision_request_asks_for_the_secret_again(handin):
    story = sealed(handin)
    ok(reveal(story, handin.owner))
    ok(story.revise("hosting", "That one did not work."))
    story.submit("hosting", "second")
    assert ok(reveal(story, handin.owner)) == {"value": "second"}


def test_a_secret_whose_box_is_gone_reads_lost(handin):
    story = sealed(handin)
    handin.runtime.rows.commit([Delete(box_key(story))])
    assert story.results()["meta"]["hosting"]["secret_state"] == "lost"
    assert refusal(reveal(story, handin.owner)) == (409, "secret_lost")


def test_a_new_rule_is_never_tried_on_a_secret(handin):
    story = sealed(handin)
    right, wrong = (story.change_item("hosting", pattern=guess) for guess in ("c.*", "x.*"))
    assert (right.status_code, right.json()) == (wrong.status_code, wrong.json())
