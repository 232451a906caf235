"""Every actor against every action. The expectations are written out, not read from the code."""

import pytest

from tests.support.story import DECISION, LOGO, SECRET, TASK, TEXT, Story, ok

KEYS = {"intakes:read", "intakes:write", "secrets:read", "admin"}
PEOPLE = {"member", "owner"}
ALL = KEYS | PEOPLE
WRITERS = ALL - {"intakes:read", "secrets:read"}
HOOK = {"url": "http://127.0.0.1:9/", "events": ["intake.archived"]}
NEW = {"project_name": "P", "client": {"email": "a@b.example", "name": "A"}, "items": [TEXT]}

ACTIONS = [
    (ALL, "GET", "/v1/intakes", None),
    (ALL, "GET", "{intake}", None),
    (ALL, "GET", "{intake}/status", None),
    (ALL, "GET", "{intake}/results?reveal_secrets=false", None),
    (ALL, "GET", "{intake}/events", None),
    (WRITERS, "POST", "/v1/intakes", NEW),
    (WRITERS, "POST", "/v1/intakes/preview", NEW),
    (WRITERS, "POST", "/v1/folders", {"name": "F"}),
    (WRITERS, "POST", "/v1/webhooks", HOOK),
    (WRITERS, "PATCH", "{intake}", {"project_name": "Q"}),
    (WRITERS, "POST", "{intake}/items", {"items": [TEXT | {"key": "more"}]}),
    (WRITERS, "PATCH", "{intake}/items/plan", {"proposed": {"value": "large"}}),
    (WRITERS, "DELETE", "{intake}/items/more", None),
    (WRITERS, "POST", "{intake}/items/dns/done", None),
    (WRITERS, "POST", "{intake}/chase", None),
    (WRITERS, "POST", "{intake}/recipients", {"email": "c@b.example"}),
    (WRITERS, "POST", "{intake}/link", None),
    ({"secrets:read", "admin", "owner"}, "POST", "{intake}/items/hosting/reveal", None),
    (PEOPLE, "POST", "{intake}/items/plan/answer", {"value": "large"}),
    (PEOPLE, "POST", "{intake}/items/logo/waive", None),
    (PEOPLE, "POST", "{intake}/items/tagline/held-note", None),
    (WRITERS, "POST", "{intake}/revision", {"item_key": "tagline", "note": "Again"}),
    ({"owner"}, "POST", "/v1/keys", {"name": "K"}),
    ({"owner"}, "PATCH", "/v1/account", {"hold_agent_notes": False}),
    (WRITERS, "POST", "{intake}/archive", None),
    ({"admin", "owner"}, "DELETE", "{intake}", None),
]


def caller_for(handin, actor, story):
    if actor in KEYS:
        made = ok(handin.owner.post("/v1/keys", json={"name": actor, "scopes": [actor]}))
        return handin.client(made["key"])
    return story.portal if actor == "portal link" else getattr(handin, actor)


@pytest.mark.parametrize("actor", [*sorted(ALL), "portal link", "anonymous"])
def test_each_actor_may_do_what_the_table_says_and_no_more(handin, actor):
    ok(handin.owner.patch("/v1/account", json={"hold_agent_notes": True}))
    story = Story(handin, TEXT, LOGO, SECRET, TASK, DECISION)
    story.submit("tagline", "Fresh")
    story.submit("hosting", "hunter2")
    ok(story.revise("tagline"))
    caller, refused_with = caller_for(handin, actor, story), 403 if actor in ALL else 401
    for allowed, method, path, body in ACTIONS:
        reply = caller.request(method, path.format(intake=story.url), json=body)
        as_expected = reply.is_success if actor in allowed else reply.status_code == refused_with
        assert as_expected, f"{method} {path}: {reply.status_code} {reply.text}"


def test_a_key_that_cannot_write_gets_no_portal_token(handin):
    story, reader = Story(handin), handin.key("intakes:read")
    [listed] = ok(reader.get("/v1/intakes"))["intakes"]
    urls = {listed["portal_url"], ok(reader.get(story.url))["portal_url"]}
    assert urls == {f"{handin.base_url}/portal/"}


def test_who_may_not_is_told_so_before_what_is_wrong_with_their_body(local):
    assert local.key("intakes:read").post("/v1/intakes", json={}).status_code == 403
    assert local.key("admin").post("/v1/keys", json={}).status_code == 403


def test_a_key_opens_no_portal(handin):
    Story(handin)
    assert handin.key("admin").get("/v1/portal").status_code == 401


def test_a_change_by_cookie_needs_our_own_origin(handin):
    story = Story(handin)
    foreign = handin.owner.post(f"{story.url}/archive", headers={"Origin": "https://evil.example"})
    assert (foreign.status_code, story.status()["status"]) == (403, "sent")
