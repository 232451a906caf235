"""Questions, revisions, languages, the end, and links that no longer work."""

from playwright.sync_api import expect

from chalicelib.locales import translate
from chalicelib.services.portal.entrance import UNKNOWN_LINK
from tests.browser.portal import Portal, item
from tests.browser.restaurant import RESTAURANT

SENDER = RESTAURANT["branding"]


def test_finish_sends_drafts_and_leads_to_what_is_missing(visit, page):
    portal = visit([item("story", "longtext"), item("name"), item("site", "url", required=False)])
    portal.box("story").fill("Since 2014.")
    expect(page.get_by_text("1 thing is still needed")).to_be_visible()

    portal.button("finish").click()

    expect(portal.card("name")).to_be_focused()
    expect(portal.error("name")).to_be_visible()
    portal.expect("story", "sent")
    portal.box("name").fill("Lipa")
    portal.button("finish").click()
    portal.expect_heading("thanks")
    portal.check_screen()


def test_a_client_who_comes_back_after_the_end_can_change_an_answer(visit, page):
    portal = visit([item("open", "boolean")])
    page.get_by_label("Yes").check()
    portal.expect("open", "sent")
    page.reload()
    portal.expect_heading("thanks")

    portal.button("change_answers").click()
    with page.expect_response("**/items/open?*"):
        page.get_by_label("No", exact=True).check()

    assert portal.results() == {"open": False}


def test_finish_shows_an_item_that_was_added_meanwhile(visit, local):
    portal = visit([item("name", required=False)])
    local.agent.post(f"{portal.path}/items", json={"items": [item("phone")]}).raise_for_status()

    portal.button("finish").click()

    expect(portal.error("phone")).to_be_visible()


def test_a_revision_note_stands_beside_its_item_until_it_is_answered(visit, page, local):
    portal = visit([item("name")])
    portal.box("name").fill("lipa")
    portal.send("name")
    note = {"item_key": "name", "note": "With a <b>capital</b>?"}
    local.agent.post(f"{portal.path}/revision", json=note).raise_for_status()
    page.reload()
    portal.expect("name", "revise")
    expect(portal.card("name")).to_contain_text(note["note"])

    portal.box("name").fill("Lipa")
    portal.send("name")

    expect(portal.card("name")).not_to_contain_text(note["note"])


def test_a_question_reaches_the_timeline_and_a_missing_thing_still_has_an_end(visit, page):
    portal = visit([item("logo", "image")])
    dialog = page.get_by_role("dialog")
    portal.button("ask").click()
    dialog.get_by_role("textbox").fill("Will a photo of the sign do?")
    portal.check_screen()
    dialog.get_by_role("button", name="Send").click()
    expect(portal.card("logo")).to_contain_text("Will a photo of the sign do?")
    expect(portal.button("ask")).to_be_focused()

    portal.button("unavailable").click()
    dialog.get_by_role("button", name="Send").click()
    portal.button("finish").click()

    portal.expect_heading("thanks_for_now")
    assert [event["unavailable"] for event in portal.events("item.message")] == [False, True]


def test_switching_language_keeps_unsent_work_and_is_remembered(visit, page):
    portal = visit([item("story", "longtext"), item("key", "secret")])
    portal.box("story").fill("Od roku 2014.")
    portal.box("key").fill("hunter2")

    page.get_by_label("Language").select_option("cs")

    portal.language = "cs"
    expect(page.locator("html")).to_have_attribute("lang", "cs")
    portal.expect("story", "saved")
    expect(portal.box("key")).to_have_value("hunter2")
    page.reload()
    expect(portal.box("story")).to_have_value("Od roku 2014.")
    expect(page.locator("html")).to_have_attribute("lang", "cs")


def test_an_archived_intake_says_so_in_the_clients_language_and_whom_to_write_to(
    visit, page, local
):
    portal = visit(
        [item("name")], branding=SENDER, client=RESTAURANT["client"] | {"language": "cs"}
    )
    local.agent.post(f"{portal.path}/archive").raise_for_status()
    message = local.portal(portal.url).get("/v1/portal").json()["message"]

    portal.box("name").fill("Too late")
    expect(page.locator("h1")).to_have_text(message)
    page.reload()

    expect(page.locator("main")).to_have_attribute("lang", "cs")
    expect(page.get_by_role("link")).to_have_attribute("href", f"mailto:{SENDER['reply_to']}")
    portal.check_screen()


def test_a_link_that_was_cut_short_says_so_in_the_browsers_language(browser, local):
    with browser.new_context(locale="cs-CZ") as context:
        portal = Portal(context.new_page(), local, local.create())
        portal.open(portal.url[:-5])

        expect(portal.page.get_by_role("heading")).to_have_text(translate(UNKNOWN_LINK, "cs"))


def test_a_page_opened_while_the_service_is_down_opens_by_itself_later(visit, page):
    portal = visit([item("name")])
    page.route("**/v1/portal", lambda route: route.fulfill(status=503))
    page.reload()
    expect(page.get_by_role("heading")).to_contain_text("No connection")

    page.unroute("**/v1/portal")

    portal.expect("name", "todo")
