import runpy
import time
import unicodedata
from dataclasses import replace
from types import SimpleNamespace

import pytest

from chalicelib.domain.errors import TooMany
from chalicelib.services.people import passwords, throttles
from tests.people.doors import PASSWORD, at_once, is_signed_in, sign_in, visitor
from tests.support.story import ok, paths, refusal


def change_password(client, current, new=PASSWORD):
    return client.post("/v1/password", json={"current_password": current, "new_password": new})


def test_signing_in_sets_a_guarded_cookie_and_says_who_you_are(handin):
    login, client = handin.login("member"), visitor(handin)
    reply = sign_in(client, login.email.upper(), login.password)
    assert {"HttpOnly", "SameSite=Strict"} <= set(reply.headers["set-cookie"].split("; "))
    me = ok(client.get("/v1/session"))
    assert me == reply.json()
    assert (me["email"], me["role"], me["account"]["language"]) == (login.email, "member", "en")


def test_the_cookie_is_secure_on_https(local):
    login = local.login("owner")
    with local.swap(settings=replace(local.runtime.settings, base_url="https://handin.example")):
        reply = sign_in(local.client(), login.email, login.password)
    assert reply.headers["set-cookie"].endswith("; Secure")


def test_signing_out_ends_a_copied_cookie_too(handin):
    copy = handin.client(Cookie=f"handin_session={handin.owner.cookies['handin_session']}")
    assert is_signed_in(copy)
    assert handin.owner.delete("/v1/session").status_code == 204
    assert not handin.owner.cookies
    assert not is_signed_in(copy)


def test_a_sign_in_lasts_thirty_days(local):
    owner = local.owner
    local.advance(days=29)
    assert is_signed_in(owner)
    local.advance(days=1)
    assert not is_signed_in(owner)
    assert owner.delete("/v1/session").status_code == 204


def test_another_site_can_neither_sign_you_in_nor_act_for_you(local):
    login, elsewhere = local.login("owner"), {"Origin": "https://elsewhere.example"}
    assert sign_in(local.client(**elsewhere), login.email, login.password).status_code == 403
    assert local.owner.post("/v1/keys", json={"name": "A"}, headers=elsewhere).status_code == 403
    del local.owner.headers["Origin"]
    assert local.owner.post("/v1/keys", json={"name": "A"}).status_code == 403


def test_one_can_list_and_end_ones_own_sign_ins_only(handin):
    laptop, phone = handin.sign_in("owner"), handin.sign_in("owner")
    newest, oldest = ok(laptop.get("/v1/sessions"))["sessions"]
    assert (newest["current"], oldest["current"]) == (False, True)
    assert handin.member.delete(f"/v1/sessions/{newest['id']}").status_code == 404
    ok(laptop.delete(f"/v1/sessions/{newest['id']}"))
    assert (is_signed_in(laptop), is_signed_in(phone)) == (True, False)


def test_a_new_password_ends_the_other_sign_ins(handin):
    login, laptop, phone = handin.login("owner"), handin.sign_in("owner"), handin.sign_in("owner")
    assert paths(change_password(laptop, "not my password")) == {"current_password"}
    assert paths(change_password(laptop, login.password, "short")) == {"new_password"}
    assert is_signed_in(phone)
    ok(change_password(laptop, login.password))
    assert (is_signed_in(laptop), is_signed_in(phone)) == (True, False)
    assert sign_in(phone, login.email, login.password).status_code == 401
    assert sign_in(phone, login.email, unicodedata.normalize("NFD", PASSWORD)).status_code == 200


def test_a_password_that_changes_during_its_check_lets_nobody_in(local, monkeypatch):
    login, owner, is_right = local.login("owner"), local.owner, passwords.is_right

    def check_slowly(*arguments):
        monkeypatch.setattr(passwords, "is_right", is_right)
        ok(change_password(owner, login.password))
        return is_right(*arguments)

    monkeypatch.setattr(passwords, "is_right", check_slowly)
    assert sign_in(visitor(local), login.email, login.password).status_code == 401


def test_passwords_are_hashed_with_argon2id_at_full_cost():
    unpatched = runpy.run_path(passwords.__file__)
    assert unpatched["hashed"](PASSWORD).startswith("$argon2id$v=19$m=65536,t=2,")


def test_known_and_unknown_addresses_get_the_same_replies(handin):
    def guesses(email):
        replies = [sign_in(handin.anonymous, email, "a wrong guess") for _ in range(11)]
        return [(*refusal(reply), reply.json()["message"]) for reply in replies]

    login = handin.login("owner")
    known = guesses(login.email)
    assert known == guesses("nobody@sandbox.example")
    assert [status for status, *_ in known] == [401] * 10 + [429]
    refused = sign_in(handin.anonymous, login.email, login.password)
    assert 0 < int(refused.headers["Retry-After"]) <= 900


def test_known_and_unknown_addresses_cost_the_same_work(aws, monkeypatch):
    login, hashes = aws.login("owner"), []
    for name in ("str", "verify"):
        real = getattr(passwords.argon2id, name)
        monkeypatch.setattr(passwords.argon2id, name, lambda *a, f=real: hashes.append(1) or f(*a))

    def work(email):
        hashes.clear()
        with aws.aws_calls() as calls:
            sign_in(aws.anonymous, email, "a wrong guess")
            aws.anonymous.post("/v1/password/reset", json={"email": email})
        return calls, len(hashes)

    assert work(login.email) == work("nobody@sandbox.example")
    assert len(hashes) == 1


def test_racing_guesses_get_no_more_tries(local):
    email = local.login("owner").email
    statuses = at_once(lambda c: sign_in(c, email, "guess"), [local.client() for _ in range(25)])
    assert statuses == [401] * 10 + [429] * 15


def test_right_passwords_use_up_no_tries(local):
    login = local.login("owner")
    replies = [sign_in(visitor(local), login.email, login.password) for _ in range(12)]
    assert all(reply.is_success for reply in replies)


def test_a_stranger_locks_out_only_their_own_network_and_only_for_a_while(local, monkeypatch):
    def guess(source):
        throttles.take(local.runtime, throttles.on_passwords("a@studio.example", source))

    for host in range(10):
        guess(f"2001:db8::{host}")
    with pytest.raises(TooMany):
        guess("2001:db8::ffff")
    guess("192.0.2.1")
    monkeypatch.setattr(throttles, "time", SimpleNamespace(time=lambda: time.time() + 901))
    guess("2001:db8::ffff")


@pytest.mark.parametrize(
    ("allowed", "nth"),
    [
        (50, lambda n: ("a@studio.example", f"192.0.2.{n}")),
        (100, lambda n: (f"a{n}@studio.example", "192.0.2.1")),
    ],
    ids=["many sources", "many addresses"],
)
def test_spreading_the_guesses_is_throttled_too(local, allowed, nth):
    for number in range(allowed):
        throttles.take(local.runtime, throttles.on_passwords(*nth(number)))
    with pytest.raises(TooMany):
        throttles.take(local.runtime, throttles.on_passwords(*nth(allowed)))
