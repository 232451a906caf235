from tests.support.story import ok, paths


def change(handin, **settings):
    return handin.owner.patch("/v1/account", json=settings)


def test_settings_are_kept_and_members_can_read_them(handin):
    settings = {
        "name": "Studio Žluťoučký kůň",
        "language": "cs",
        "timezone": "Europe/Prague",
        "privacy_url": "https://studio.example/privacy",
        "chase_schedule": "gentle",
        "max_reminders": "unlimited",
        "auto_approve_hours": 0,
        "retention": {"mode": "days", "days": 30, "anonymize": True},
        "hold_agent_notes": True,
    }
    changed = ok(change(handin, **settings))
    assert changed | settings == changed == ok(handin.member.get("/v1/account"))
    assert not {"keyring", "endpoints"} & set(changed)


def test_new_intakes_take_the_defaults(local):
    ok(change(local, language="cs", max_reminders=7, auto_approve_hours=5))
    intake = ok(local.agent.get(f"/v1/intakes/{local.create()['intake_id']}"))
    assert intake["client"]["language"] == "cs"
    assert (intake["max_reminders"], intake["auto_approve_hours"]) == (7, 5)


def test_what_is_left_out_stays_and_null_clears(local):
    ok(change(local, branding={"accent_color": "0f8", "sender_name": "Olga"}))
    ok(change(local, notices={"secret_revealed": False}, retention={"mode": "on_delivery"}))
    now = ok(change(local, branding={"sender_name": None}, notices={"intake_completed": False}))
    assert (now["branding"]["accent_color"], now["branding"]["sender_name"]) == ("#00FF88", None)
    assert [name for name, on in now["notices"].items() if on] == ["decision_waiting"]
    cleared = ok(change(local, branding=None, retention=None))
    assert not any(cleared["branding"].values())
    assert (now["retention"]["mode"], cleared["retention"]) == ("on_delivery", None)


def test_wrong_and_reserved_settings_are_refused_by_name(local):
    before = ok(local.owner.get("/v1/account"))
    wrong = {"daily_mail_cap": 9, "keyring": {}, "privacy_url": "javascript:0", "timezone": "Mars"}
    assert paths(change(local, name="New", **wrong)) == set(wrong)
    assert paths(change(local, name=None)) == {"name"}
    assert ok(local.owner.get("/v1/account")) == before
