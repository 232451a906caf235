"""Racing callers on the DynamoDB adapter. moto cannot judge these, so they run on ministack."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest

from chalicelib.services import jobs
from chalicelib.services.people.links import setup_link
from infra.sandbox import events
from tests.faults.scale import scaled
from tests.people import doors
from tests.support.harness import CLIENT, ITEMS, running
from tests.support.story import SECRET, Story, ok, refusal

RACERS = 10
ROUNDS = scaled(2, 20)


@pytest.fixture
def handin(ministack, tmp_path):
    with running(tmp_path, ministack) as handin:
        yield handin


def race(work, racers=range(RACERS)):
    start = Barrier(len(racers))

    def run(racer):
        start.wait()
        return work(racer)

    with ThreadPoolExecutor(len(racers)) as pool:
        return list(pool.map(run, racers))


def test_of_ten_racing_reveals_exactly_one_gets_the_secret(handin):
    reader = handin.key("secrets:read")
    for number in range(scaled(5, 200)):
        story = Story(handin, SECRET, send=False)
        story.submit("hosting", f"password {number}")
        replies = race(reader.post, [f"{story.url}/items/hosting/reveal"] * RACERS)
        assert [r.json() for r in replies if r.is_success] == [{"value": f"password {number}"}]
        assert {refusal(r) for r in replies if not r.is_success} == {(409, "already_revealed")}
        assert len(story.events("secret.revealed")) == 1


@pytest.mark.parametrize("round_", range(ROUNDS))
def test_racing_answers_are_all_kept_and_complete_the_intake_once(handin, round_):
    keys = [f"text_{number}" for number in range(RACERS)]
    story = Story(handin, *({"key": key, "type": "text", "label": key} for key in keys))
    race(lambda key: story.submit(key, key.upper()), keys)
    assert story.results()["results"] == {key: key.upper() for key in keys}
    assert len(story.events("intake.completed")) == 1
    numbers = [event["seq"] for event in story.events()]
    assert numbers == list(range(1, len(numbers) + 1))


@pytest.mark.parametrize("round_", range(ROUNDS))
def test_racing_answers_to_one_item_leave_one_current_and_the_rest_in_its_history(handin, round_):
    story, texts = Story(handin), [f"Thought {number}" for number in range(RACERS)]
    race(lambda text: story.submit("tagline", text), texts)
    history = ok(handin.agent.get(f"{story.url}/items/tagline/history"))["history"]
    kept = [story.results()["results"]["tagline"], *(past["value"] for past in history)]
    assert sorted(kept) == texts


@pytest.mark.parametrize("round_", range(ROUNDS))
def test_racing_creations_with_one_key_make_one_intake_and_one_mail(handin, round_):
    caller = handin.client(handin.token(), **{"Idempotency-Key": "bistro"})
    body = {"project_name": "Bistro website", "client": CLIENT, "items": ITEMS}
    made = race(lambda _: ok(caller.post("/v1/intakes", json=body)))
    assert len({(each["intake_id"], each["portal_url"]) for each in made}) == 1
    assert (ok(caller.get("/v1/intakes"))["total"], len(handin.mail())) == (1, 1)


@pytest.mark.parametrize("round_", range(ROUNDS))
def test_overlapping_sweeps_remind_each_client_once(handin, round_):
    addresses = [f"client{number}@client.example" for number in range(4)]
    for address in addresses:
        handin.create(client=CLIENT | {"email": address})
    invitations = handin.mail()
    handin.sandbox.clock.reach(handin.now + timedelta(days=2, hours=1))

    def sweep_and_work(_):
        for sweep in jobs.SWEEPS:
            for _, job in list(jobs.due(handin.runtime, sweep, handin.now)):
                events.run_job(handin.runtime, job)

    race(sweep_and_work)
    assert sorted(mail.to for mail in handin.mail()[len(invitations) :]) == addresses


@pytest.mark.parametrize("round_", range(ROUNDS))
def test_of_racing_uses_of_a_one_time_link_one_sets_its_password(handin, round_):
    token = doors.token_of(setup_link(handin.runtime, handin.account_id))
    visitors = {f"{doors.PASSWORD} {number}": doors.visitor(handin) for number in range(RACERS)}
    replies = race(lambda password: doors.use(visitors[password], token, password), visitors)
    assert sorted(reply.status_code for reply in replies) == [200] + [410] * (RACERS - 1)
    (winner,) = (password for password, client in visitors.items() if doors.is_signed_in(client))
    email = ok(visitors[winner].get("/v1/session"))["email"]
    ok(doors.sign_in(doors.visitor(handin), email, winner))
