"""An agent asks, a client hands in on a phone, and the agent gets typed results."""

from playwright.sync_api import expect

from tests import samples
from tests.browser.checks import watch
from tests.browser.portal import Portal, file
from tests.browser.restaurant import RESTAURANT

STORY = "We opened in 2014 under an old linden.\nŽluťoučký kůň ☕ eats here too."
PASSWORD = " dva  klíče<&> "
LOGO = file("logo.png", samples.png(800, 600, transparent=True))
PHOTOS = [file("IMG_0007.HEIC", samples.heic()), file("sign.svg", samples.svg())]
WINES = file("Ceník – léto (1).pdf", samples.pdf())

TYPED = {
    "name": "Bistro Lipa",
    "story": STORY,
    "colours": ["#1A7F5C", "#00FF88"],
    "menu": {
        "opening_hours": {"mon_fri": "11–22"},
        "dishes": [
            {"name": "Tasting menu", "price": 1249.9, "course": "main_course"},
            {"name": "Plum dumplings", "price": 145},
        ],
        "valid_from": "2027-03-01",
    },
    "mood": "warm_and_rustic",
    "services": ["takeaway", "weddings"],
    "bookings": False,
    "site": "https://www.lipa.example/menu",
}


def test_a_restaurant_hands_in_all_twelve_types(handin, page):
    errors = watch(page)
    portal = Portal(page, handin, handin.create(**RESTAURANT))
    [invitation] = handin.mail(to="eva@lipa.example")
    portal.open(invitation.portal_url)

    type_answers(portal)
    fill_in_menu(portal)
    choose_options(portal)
    upload_files(portal)
    expect(page.get_by_text("12 of 12 sent")).to_be_visible()
    portal.button("finish").click()
    portal.expect_heading("thanks")

    assert handin.agent.get(f"{portal.path}/status").json()["status"] == "completed"
    results = portal.results("secrets:read")
    assert {key: results[key] for key in TYPED} == TYPED
    received = [results["logo"], *results["photos"], results["wines"]]
    assert [(one["filename"], portal.download(one)) for one in received] == [
        (one["name"], one["buffer"]) for one in [LOGO, *PHOTOS, WINES]
    ]
    assert [one["content_type"] for one in received] == [
        "image/png",
        "image/heic",
        "image/svg+xml",
        "application/pdf",
    ]
    assert results["hosting"] == PASSWORD
    assert "hosting" not in portal.results("secrets:read")
    assert errors == []


def type_answers(portal):
    portal.box("name").fill("Bistro Lipa")
    portal.box("site").fill(" www.lipa.example/menu ")
    portal.box("story").fill(STORY)
    portal.send("story")
    portal.box("colours").last.fill("1a7f5c")
    portal.button("add_colour").click()
    portal.page.keyboard.type("#0F8")
    portal.send("colours")
    portal.box("hosting").fill(PASSWORD)
    portal.send("hosting")


def fill_in_menu(portal):
    menu = portal.card("menu")
    menu.get_by_label("Mon–Fri").fill("11–22")
    menu.get_by_label("Name").fill("Tasting menu")
    menu.get_by_label("Price").fill("1,249.90")
    menu.get_by_label("Course").select_option(label="Main course")
    portal.button("add_row", "menu").click()
    menu.get_by_label("Name").last.fill("Plum dumplings")
    menu.get_by_label("Price").last.fill("145")
    menu.get_by_label("Valid from").fill("2027-03-01")
    portal.send("menu")


def choose_options(portal):
    portal.card("mood").get_by_label("Warm and rustic").check()
    portal.card("bookings").get_by_label("No", exact=True).check()
    portal.card("services").get_by_label("Takeaway").check()
    portal.card("services").get_by_label("Weddings").check()
    portal.send("services")


def upload_files(portal):
    portal.pick("logo", LOGO)
    portal.pick("wines", WINES)
    portal.pick("photos", *PHOTOS)
    portal.expect("photos", "saved")
    portal.button("thats_all").click()
