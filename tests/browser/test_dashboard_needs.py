from playwright.sync_api import expect

from chalicelib.adapters.ports import Delete, MailDeferred
from chalicelib.services.reading.needs import PAGE
from chalicelib.store.address import Address
from tests.chasing.support import bounces, complains
from tests.support.faults import Failing
from tests.support.harness import CLIENT
from tests.support.story import DECISION, EXTRA, MENU, SECRET, TASK, TEXT, Story, ok

AWKWARD = "  <b>p&ss</b>\t'\"-> e\u0301 \U0001f511\nsecond line "
STORED = "JSON.stringify([{...localStorage}, {...sessionStorage}, history.state, location.href])"


def test_a_member_deals_with_notes_questions_tasks_and_approvals_in_place(member, local):
    ok(local.owner.patch("/v1/account", json={"hold_agent_notes": True}))
    slogan = TEXT | {"key": "slogan", "label": "Slogan"}
    story = Story(local, TEXT, EXTRA, slogan, MENU, TASK, DECISION)
    for key in ("tagline", "extra", "slogan"):
        story.submit(key, f"My {key}")
    ok(story.revise("tagline", "Too long."))
    ok(story.revise("extra", "Is that all?"))
    ok(story.portal.post("/v1/portal/items/menu/message", json={"text": "With prices?"}))
    local.advance(hours=67)

    member.open().sees("Approves in 5 hours")
    member.card("Approves by silence").get_by_text("Show the answer").click()
    member.sees("My slogan")
    member.check()

    member.card("Too long.").get_by_role("button", name="Drop the note").last.click()
    member.sees("The note was dropped.")
    member.press("Review and send")
    member.fill({"Your note": "Could it be shorter?"})
    expect(member.front.locator(".mail").get_by_text("Could it be shorter?")).to_be_visible()
    member.check()
    member.confirm("Send the note")
    assert "Could it be shorter?" in local.mail(CLIENT["email"])[-1].text

    member.press("Reply")
    member.confirm("Send the note", {"Your note": "Yes, with prices."})
    assert story.shown("menu")["revision_note"] == "Yes, with prices."
    member.press("Mark as done")
    member.sees("The task is done.")
    assert [need["kind"] for need in ok(local.member.get("/v1/needs"))["needs"]] == [
        "decision",
        "approval",
    ]


def test_a_decision_is_made_by_keyboard_and_never_on_a_question_that_changed(member, local):
    story, keys = Story(local, DECISION), member.page.keyboard
    member.open().sees("Few visitors are expected.")
    ok(story.change_item("plan", label="Hosting plan for ten years"))

    def overrule():
        member.page.get_by_role("radio", name="Small").focus()
        for key in ("ArrowDown", "Tab", "Enter"):
            keys.press(key)

    overrule()
    member.sees("for ten years")
    expect(member.card("Decision")).to_be_focused()
    assert story.item("plan")["decided_by"] == "agent"
    overrule()
    member.sees("Nothing needs you")
    expect(member.page.locator("h1")).to_be_focused()
    assert (story.results()["results"], story.item("plan")["decided_by"]) == (
        {"plan": "large"},
        "owner",
    )


def test_the_owner_reveals_a_secret_once_and_copies_exactly_its_characters(owner, local):
    story = Story(local, SECRET)
    story.submit("hosting", AWKWARD)
    owner.open().press("Reveal")
    owner.sees("This works only once.")
    owner.check()
    assert story.item("hosting")["secret_state"] == "sealed"

    owner.confirm("Reveal it once")
    owner.page.keyboard.press("Escape")
    owner.page.keyboard.press("Escape")
    assert owner.front.locator("code").text_content() == AWKWARD
    owner.press("Copy: Hosting password")
    owner.sees("Copied")
    assert owner.page.evaluate("navigator.clipboard.readText()") == AWKWARD
    owner.check()
    owner.confirm("I have saved it")
    owner.page.locator("dialog code").wait_for(state="detached")
    assert "second line" not in owner.page.content() + owner.page.evaluate(STORED)

    owner.open(f"intakes/{story.id}").sees("Revealed by Sandbox owner on 4 Jan 2027")
    assert not owner.offers("Reveal")


def test_an_owner_who_comes_second_learns_who_revealed_the_secret(owner, local):
    story = Story(local, SECRET)
    story.submit("hosting", "correct horse")
    owner.open(f"intakes/{story.id}").press("Reveal")
    story.results(local.key("secrets:read"))
    owner.press("Reveal it once")
    expect(owner.front.get_by_role("alert")).to_contain_text("already been revealed")
    owner.sees("Revealed by Sandbox secrets:read (agent)")


def test_stalls_bounces_and_lost_secrets_are_mended_in_place(member, local):
    story = Story(local, SECRET, TEXT, MENU)
    story.submit("hosting", "correct horse")
    local.runtime.rows.commit([Delete(Address(local.account_id, story.id).box_key("hosting"))])
    story.results()
    bounces(local, local.mail(CLIENT["email"])[0])

    member.open().sees("No recipient can be mailed any more.")
    member.check()
    member.press("Waive", member.card("Stalled").locator(".line", has_text="Menu"))
    member.confirm("Waive", {"Reason (optional)": "We have last year's."})
    assert story.item("menu")["waived"]
    member.press("Try this address again")
    member.sees("Handin will mail this address again.")
    member.press("Ask again")
    member.confirm("Send the note", {"Your note": "Sorry, once more please."})
    member.sees("Nothing needs you")
    member.check()


def test_a_long_list_is_paged_and_can_be_narrowed_to_one_kind(member, local):
    for _ in range(PAGE):
        Story(local, DECISION)
    Story(local, TASK)
    member.open().follow("Next page")
    member.sees("Point the domain")
    member.check()
    member.follow("Decision")
    expect(member.card()).to_have_count(PAGE)


def test_a_member_learns_of_mail_that_does_not_leave(member, local):
    Story(local)
    with local.swap(mail=Failing(local.runtime.mail, "send", MailDeferred("No"), range(1, 100))):
        local.advance(hours=25)
    member.open().sees("Mail to this client has been failing since")
    member.check()


def test_coming_back_shows_what_is_new_and_keeps_a_choice_and_a_note(member, local):
    page, story = member.page, Story(local, DECISION, MENU)

    def come_back():
        page.evaluate("dispatchEvent(new Event('focus'))")

    member.open().field("Large").check()
    ok(story.portal.post("/v1/portal/items/menu/message", json={"text": "With prices?"}))
    come_back()
    member.sees("With prices?")
    expect(member.field("Large")).to_be_checked()

    member.press("Reply")
    member.fill({"Your note": "Half a thou"})
    with page.expect_response("**/v1/needs"):
        come_back()
    expect(member.field("Your note")).to_have_value("Half a thou")


def test_a_person_reinstates_an_address_that_complained(member, local):
    story = Story(local)
    complains(local, local.mail(CLIENT["email"])[0])
    member.open(f"intakes/{story.id}").choose(
        "Try this address again", member.card("Reported as spam")
    )
    member.confirm("Mail them again")
    assert ok(local.member.get(story.url))["recipients"][0]["opted_out_at"] is None
