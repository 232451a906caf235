"""Fills a running sandbox with an invented studio, its clients and their answers."""

import io

from PIL import Image, ImageDraw

from chalicelib.services.people.links import setup_link
from tests import samples
from tests.support.story import ok

OWNER = {"email": "olivia@studio.example", "password": "only for this example"}
LOGO = b"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 120 80">
<circle cx="60" cy="40" r="28" fill="#7A2E1D"/>
<path d="M44 44h32a16 16 0 0 1-32 0M53 38q-4-6 0-12M61 38q-4-6 0-12M69 38q-4-6 0-12"
 fill="none" stroke="#F4E3C3" stroke-width="3" stroke-linecap="round"/></svg>"""
PHOTOS = {
    "terrace.jpg": ("#F4D9A8", "#D9824B", "#7A2E1D"),
    "garden.jpg": ("#DCEBDD", "#7FAE86", "#2F5D46"),
    "evening.jpg": ("#3B3F66", "#6B5A86", "#23233B"),
}
PLATFORM = {
    "key": "platform",
    "type": "select",
    "label": "Which shop platform should we build on?",
    "assignee": "owner",
    "options": [
        {"value": "hosted", "label": "A hosted shop"},
        {"value": "own", "label": "A shop on our own server"},
    ],
    "proposed": {
        "value": "hosted",
        "rationale": "They sell twelve products and have nobody to look after a server.",
    },
}


def item(key, kind, label, **more):
    return {"key": key, "type": kind, "label": label, **more}


BISTRO = [
    item("logo", "image", "Your logo", help="The original from your designer is best."),
    item("photos", "file_list", "Photos of the place"),
    item("colours", "color_list", "Brand colours"),
    item("about", "longtext", "About the bistro"),
    item("hosting", "secret", "Hosting password"),
    item("menu", "file", "This season's menu", constraints={"formats": ["pdf"]}),
]
SHORT = [
    item("about", "longtext", "About your business"),
    item("prices", "file", "Price list"),
    item("domain", "url", "Your current website"),
]


class Studio:
    def __init__(self, handin):
        self.handin = handin
        self.owner = handin.client(Origin=handin.base_url)
        token = setup_link(handin.runtime, handin.account_id).rpartition("/")[2]
        ok(
            self.owner.post(
                "/v1/links/use", json={"token": token, "name": "Olivia Example", **OWNER}
            )
        )
        ok(
            self.owner.patch(
                "/v1/account", json={"name": "Example Studio", "timezone": "Europe/Prague"}
            )
        )
        key = ok(self.owner.post("/v1/keys", json={"name": "Site builder"}))["key"]
        self.agent = handin.client(key)

    def ask(self, project, name, email, items, **fields):
        """Returns the intake's id and the link that its client was mailed."""
        client = {"name": name, "email": email}
        definition = {"project_name": project, "client": client, "items": items, **fields}
        intake = ok(self.agent.post("/v1/intakes", json=definition))
        return intake["intake_id"], self.handin.mail(email)[0].portal_url

    def answer(self, link, **values):
        for key, value in values.items():
            ok(self.handin.portal(link).put(f"/v1/portal/items/{key}", json={"value": value}))

    def upload(self, link, key, files):
        for filename, data in files.items():
            ok(self.handin.upload(self.handin.portal(link), key, filename, data))


def furnish(handin):
    """Returns the id and the client's link of the intake that shows the most."""
    studio = Studio(handin)
    _earlier_work(studio)
    handin.advance(days=21)
    _shop(studio)
    bistro = _bistro(studio)
    handin.advance(hours=26)
    return bistro


def _earlier_work(studio):
    studio.ask("Sample Yoga timetable", "Yara Sample", "yara@yoga.example", SHORT)
    _, link = studio.ask("Mock & Sons rebrand", "Milo Mock", "milo@mock.example", SHORT)
    studio.answer(link, about="Joiners since last Tuesday.", domain="https://mock.example")
    studio.upload(link, "prices", {"prices.pdf": samples.pdf()})


def _shop(studio):
    items = [PLATFORM, *SHORT]
    _, link = studio.ask(
        "Placeholder Pottery shop",
        "Petra Placeholder",
        "petra@pottery.example",
        items,
        due_date="2027-02-12",
    )
    question = {"text": "Should the prices include VAT, or do you add that?"}
    ok(studio.handin.portal(link).post("/v1/portal/items/prices/message", json=question))


def _bistro(studio):
    brief = "Thanks for choosing us! This is all we need to start on your new website."
    intake_id, link = studio.ask(
        "Bistro Fiction website",
        "Felix Fiction",
        "felix@bistro.example",
        BISTRO,
        due_date="2027-02-05",
        client_brief=brief,
    )
    ok(studio.handin.portal(link).get("/v1/portal"))
    studio.upload(link, "logo", {"bistro-logo.svg": LOGO})
    studio.upload(link, "photos", {name: _landscape(*tints) for name, tints in PHOTOS.items()})
    studio.answer(link, photos=None, colours=["#7A2E1D", "#F4E3C3"], hosting="not a real password")
    return intake_id, link


def _landscape(sky, far, near):
    image = Image.new("RGB", (1500, 1000), sky)
    pen = ImageDraw.Draw(image)
    pen.ellipse((1050, 170, 1270, 390), "#FFF8EA")
    pen.ellipse((-500, 480, 1100, 1500), far)
    pen.ellipse((450, 640, 2100, 1600), near)
    saved = io.BytesIO()
    image.save(saved, "JPEG")
    return saved.getvalue()
