from chalicelib.services import accounts
from chalicelib.services.people.links import setup_link
from chalicelib.services.people.roster import add_person
from tests.people.doors import (
    NEWCOMER,
    PASSWORD,
    at_once,
    invite,
    is_signed_in,
    look_up,
    mailed_tokens,
    sign_in,
    token_of,
    use,
    visitor,
)
from tests.support.story import ok, paths, refusal

SPENT = (410, "link_expired")


def setup_token(handin, account_id=None):
    return token_of(setup_link(handin.runtime, account_id or handin.account_id))


def ask_for_reset(handin, email):
    return handin.anonymous.post("/v1/password/reset", json={"email": email})


def test_a_set_up_link_can_be_looked_at_often_and_used_once(handin):
    token, client = setup_token(handin), visitor(handin)
    assert [ok(look_up(handin, token))["purpose"] for _ in range(2)] == ["setup", "setup"]
    assert paths(use(client, token, "short")) == {"password"}
    me = ok(use(client, token, name="Olga"))
    assert (me["name"], me["role"], is_signed_in(client)) == ("Olga", "owner", True)
    assert refusal(use(visitor(handin), token)) == refusal(look_up(handin, token)) == SPENT
    ok(sign_in(visitor(handin), me["email"], PASSWORD))


def test_of_racing_uses_one_wins(local):
    token = setup_token(local)
    assert at_once(lambda c: use(c, token), [visitor(local) for _ in range(8)]) == [200] + [410] * 7


def test_a_set_up_link_ends_with_the_next_one_and_after_three_days(local):
    first, second = setup_token(local), setup_token(local)
    assert refusal(look_up(local, first)) == SPENT
    ok(look_up(local, second))
    local.advance(days=3)
    assert refusal(use(visitor(local), second)) == SPENT


def test_the_owner_can_choose_another_address_at_set_up(handin):
    old, client = handin.login("owner").email, visitor(handin)
    ok(use(client, setup_token(handin), email="olga@studio.example"))
    assert ok(client.get("/v1/account"))["owner_email"] == "olga@studio.example"
    ok(sign_in(client, "olga@studio.example", PASSWORD))
    assert sign_in(client, old, PASSWORD).status_code == 401


def test_a_placeholder_address_must_be_replaced(local):
    account = accounts.open_account(local.runtime, "Handin", "owner@handin.localhost")
    assert paths(use(visitor(local), setup_token(local, account.id))) == {"email"}


def test_only_a_genuine_whole_link_opens_anything(local):
    token, portal = setup_token(local), local.create()["portal_url"].partition("#")[2]
    for wrong in (token[:-3], token.replace("acc_", "acc_0"), portal, "pw" + portal[1:], "ž"):
        assert refusal(use(visitor(local), wrong)) == (404, "link_not_found")


def test_an_invited_member_joins_under_the_invited_address(handin):
    token, client = invite(handin), visitor(handin)
    assert sign_in(client, NEWCOMER, "").status_code == 401
    assert paths(use(client, token, email="other@studio.example")) == {"email"}
    assert ok(use(client, token))["role"] == "member"
    team = ok(client.get("/v1/team"))["people"]
    assert [(p["role"], p["joined"]) for p in team] == [("owner", True), ("member", True)]


def test_an_invitation_ends_with_the_next_one_and_after_a_week(local):
    first, second = invite(local), invite(local)
    assert len(ok(local.owner.get("/v1/team"))["people"]) == 2
    assert refusal(look_up(local, first)) == SPENT
    ok(look_up(local, second))
    local.advance(days=7)
    assert refusal(look_up(local, second)) == SPENT


def test_only_its_holder_learns_that_an_address_has_another_account(local):
    other = accounts.open_account(local.runtime, "Other", NEWCOMER)
    add_person(local.runtime, other.id, NEWCOMER, "Jana", "owner", PASSWORD)
    assert refusal(use(visitor(local), invite(local))) == (409, "address_taken")
    assert ok(sign_in(visitor(local), NEWCOMER, PASSWORD))["account"]["id"] == other.id


def test_a_reset_sets_a_password_and_ends_every_sign_in(handin):
    email, before = handin.login("member").email, handin.member
    assert ask_for_reset(handin, email).status_code == 202
    [token] = mailed_tokens(handin, email)
    assert is_signed_in(before)
    ok(use(visitor(handin), token))
    assert not is_signed_in(before)
    ok(sign_in(visitor(handin), email, PASSWORD))


def test_asking_again_keeps_a_fresh_reset_link_for_its_hour(local):
    email = local.login("owner").email
    for _ in range(2):
        ask_for_reset(local, email)
        local.advance(minutes=20)
    first, second = mailed_tokens(local, email)
    assert first == second
    ok(look_up(local, first))
    local.advance(minutes=20)
    assert refusal(look_up(local, first)) == SPENT


def test_reset_requests_tell_nothing_and_cannot_flood_a_mailbox(local):
    def ask_often(email):
        return [ask_for_reset(local, email).status_code for _ in range(6)]

    known = local.login("owner").email
    assert ask_often(known) == ask_often("nobody@studio.example") == [202] * 5 + [429]
    assert {mail.to for mail in local.mail()} == {known}


def test_no_row_holds_a_password_or_a_token(local):
    token, client = invite(local), visitor(local)
    ok(use(client, token))
    stored = b"".join(path.read_bytes() for path in local.folder.glob("handin.sqlite*"))
    assert NEWCOMER.encode() in stored
    for secret in (PASSWORD, token, client.cookies["handin_session"], local.token()):
        assert secret.rpartition(".")[2].encode() not in stored
