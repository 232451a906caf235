import pytest

from tests.support.harness import CLIENT
from tests.support.story import DECISION, TASK, TEXT, Story, ok, paths, refusal


def answer(story, caller, value="large", **fields):
    return caller.post(f"{story.url}/items/plan/answer", json={"value": value, **fields})


def decision(story):
    results = story.results()
    return results["results"]["plan"], results["meta"]["plan"]["decided_by"]


def test_owner_items_never_reach_the_client(handin):
    story = Story(handin, TEXT, TASK, DECISION)
    handin.advance(days=3)
    seen = story.portal.get("/v1/portal").text + str([m.raw for m in handin.mail(CLIENT["email"])])
    assert not [item for item in (TASK, DECISION) if item["label"] in seen]
    assert story.put("plan", "large").status_code == story.draft("dns", True).status_code == 404
    assert story.submit("tagline", "Fresh")["progress"] == {"submitted": 1, "total": 1}
    assert story.status()["status"] == "completed"


def test_a_task_is_ticked_and_a_decision_is_not(handin):
    story = Story(handin, TEXT, TASK, DECISION)
    ok(handin.agent.post(f"{story.url}/items/dns/done"))
    assert story.results()["results"]["dns"] is True
    assert handin.agent.post(f"{story.url}/items/plan/done").status_code == 403
    assert handin.agent.post(f"{story.url}/items/tagline/done").status_code == 409


def test_a_proposal_is_the_agents_until_a_person_answers_and_stays_on_record(handin):
    story = Story(handin, DECISION)
    handin.advance(days=30)
    assert decision(story) == ("small", "agent")
    assert paths(answer(story, handin.member, "huge")) == {"value"}
    ok(answer(story, handin.member))
    meta = story.results()["meta"]["plan"]
    assert decision(story) == ("large", "owner")
    assert {"value": meta["proposed_value"], "rationale": meta["proposed_rationale"]} == DECISION[
        "proposed"
    ]
    assert story.events("decision.answered")[0]["actor"]["type"] == "person"


def test_an_answer_to_a_question_that_has_changed_is_refused(handin):
    story = Story(handin, DECISION)
    seen = story.item("plan")["revision"]
    ok(story.change_item("plan", label="Plan, billed ten years ahead"))
    assert refusal(answer(story, handin.owner, revision=seen)) == (409, "item_changed")


@pytest.mark.parametrize(
    "change",
    [
        {"label": "Another question"},
        {"help": "Billed ten years ahead"},
        {"options": [{"value": "small", "label": "Large"}, {"value": "large", "label": "Small"}]},
        {"proposed": {"value": "large"}},
    ],
    ids=lambda change: next(iter(change)),
)
def test_changing_an_answered_decision_takes_the_owners_name_off_it(local, change):
    story = Story(local, DECISION)
    ok(answer(story, local.owner))
    assert refusal(story.change_item("plan", **change)) == (422, "item_answer_would_be_discarded")
    ok(story.change_item("plan", **change, discard_submitted_value=True))
    assert decision(story)[1] == "agent"
