import pytest

from chalicelib.services.people import api_keys, team
from tests.people.doors import NEWCOMER, invite, is_signed_in, look_up, sign_in, use, visitor
from tests.support.story import ok, paths, refusal

OWNERS_ALONE = [
    ("GET", "/v1/keys", None),
    ("POST", "/v1/keys", {"name": "Mine", "scopes": ["admin"]}),
    ("DELETE", "/v1/keys/key_1", None),
    ("POST", "/v1/team", {"email": NEWCOMER}),
    ("DELETE", "/v1/team/per_1", None),
    ("PATCH", "/v1/account", {"hold_agent_notes": False}),
]
PEOPLE_ALONE = [
    ("GET", "/v1/session", None),
    ("DELETE", "/v1/session", None),
    ("GET", "/v1/sessions", None),
    ("DELETE", "/v1/sessions/ses_1", None),
    ("POST", "/v1/password", {"current_password": "x", "new_password": "x" * 12}),
    ("GET", "/v1/team", None),
    ("GET", "/v1/account", None),
]


def statuses(client, requests):
    return {client.request(method, url, json=body).status_code for method, url, body in requests}


@pytest.mark.parametrize("scope", ["intakes:read", "intakes:write", "secrets:read", "admin"])
def test_no_key_does_what_is_for_people(local, scope):
    assert statuses(local.key(scope), OWNERS_ALONE + PEOPLE_ALONE) == {403}


def test_members_and_strangers_cannot_manage_the_account(handin):
    assert statuses(handin.member, OWNERS_ALONE) == {403}
    assert statuses(handin.anonymous, OWNERS_ALONE) == {401}


def test_keys_and_sign_ins_do_not_stand_in_for_each_other(local):
    assert not is_signed_in(local.client(Cookie=f"handin_session={local.token('admin')}"))
    assert not is_signed_in(local.client(local.owner.cookies["handin_session"]))


def test_a_key_is_shown_once_tells_its_last_use_and_stops_when_revoked(handin):
    made = ok(handin.owner.post("/v1/keys", json={"name": "Site builder"}))
    assert (made["scopes"], made["last_used_at"]) == (["intakes:write"], None)
    agent = handin.client(made.pop("key"))
    ok(agent.get("/v1/usage"))
    assert ok(handin.owner.get("/v1/keys"))["keys"] == [
        made | {"last_used_at": "2027-01-04T10:00:00Z"}
    ]
    assert handin.owner.delete(f"/v1/keys/{made['id']}").status_code == 204
    assert agent.get("/v1/usage").status_code == 401
    assert handin.owner.delete(f"/v1/keys/{made['id']}").status_code == 404


def test_a_key_has_the_scopes_that_the_owner_picked(local):
    def make(*scopes):
        return local.owner.post("/v1/keys", json={"name": "A", "scopes": scopes})

    reader = local.client(ok(make("intakes:read"))["key"])
    assert reader.post("/v1/folders", json={"name": "A"}).status_code == 403
    assert paths(make("owner")) == {"scopes.0"}
    assert paths(make()) == {"scopes"}


def test_any_key_can_revoke_itself_and_no_other(handin):
    reader = handin.key("intakes:read")
    assert reader.delete("/v1/keys/current").status_code == 204
    assert reader.get("/v1/usage").status_code == 401
    ok(handin.agent.get("/v1/usage"))
    assert handin.owner.delete("/v1/keys/current").status_code == 403


def test_a_removed_member_is_out_at_once_and_can_be_invited_again(handin):
    login, me = handin.login("member"), ok(handin.member.get("/v1/session"))
    ok(handin.owner.delete(f"/v1/team/{me['id']}"))
    assert not is_signed_in(handin.member)
    assert sign_in(visitor(handin), login.email, login.password).status_code == 401
    ok(use(visitor(handin), invite(handin, login.email)))


def test_an_invitation_can_be_taken_back(local):
    token = invite(local)
    _, invited = ok(local.owner.get("/v1/team"))["people"]
    ok(local.owner.delete(f"/v1/team/{invited['id']}"))
    assert look_up(local, token).status_code == 410


def test_the_owner_can_be_neither_removed_nor_invited(local):
    me = ok(local.owner.get("/v1/session"))
    assert refusal(local.owner.delete(f"/v1/team/{me['id']}")) == (409, "owner_stays")
    again = local.owner.post("/v1/team", json={"email": me["email"].upper()})
    assert refusal(again) == (409, "already_in_team")


def test_keys_and_people_are_bounded(local, monkeypatch):
    monkeypatch.setattr(api_keys, "MOST_KEYS", 1)
    monkeypatch.setattr(team, "MOST_PEOPLE", 1)
    ok(local.owner.post("/v1/keys", json={"name": "A"}))
    assert refusal(local.owner.post("/v1/keys", json={"name": "B"})) == (409, "too_many_keys")
    assert refusal(local.owner.post("/v1/team", json={"email": NEWCOMER})) == (409, "team_full")
