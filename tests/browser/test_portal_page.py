"""The page's promises: small, accessible, safe from markup, readable in any brand colour."""

import re
from pathlib import Path

import pytest
from babel import Locale
from playwright.sync_api import expect

from chalicelib.locales import LANGUAGES, translate
from chalicelib.locales.portal import PHRASES, strings
from tests import samples
from tests.browser.portal import file, item
from tests.browser.restaurant import RESTAURANT

MARKUP = '<img src=x onerror="alert(1)">&amp;{sender}'
LOADED = """() => ["navigation", "resource"].flatMap((kind) => performance.getEntriesByType(kind))
  .map((entry) => [entry.name, entry.encodedBodySize])"""
FRAME = """(portal) => {
  const frame = Object.assign(document.createElement("iframe"), { src: "/portal/?framed#preview" });
  addEventListener("message", ({ data, source }) => {
    if (data.type === "ready") source.postMessage({ type: "preview", portal }, location.origin);
  });
  document.body.replaceChildren(frame);
}"""


@pytest.mark.parametrize("language", ["en", "uk"])
def test_the_first_load_is_under_40_kb_with_one_api_call_and_no_third_party(
    visit, page, local, language
):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    visit(**RESTAURANT | {"client": RESTAURANT["client"] | {"language": language}})

    loaded = dict(page.evaluate(LOADED))
    print(f"First load in {language}: {sum(loaded.values())} bytes in {len(loaded)} replies")
    assert sum(loaded.values()) <= 40_000
    assert [url for url in asked if "/v1/" in url] == [f"{local.base_url}/v1/portal"]
    assert all(url.startswith(local.base_url) for url in asked)
    preloaded = page.eval_on_selector_all("[rel=modulepreload]", "all => all.map((a) => a.href)")
    assert {url for url in asked if ".js" in url} == {
        *preloaded,
        f"{local.base_url}/portal/main.js",
    }


@pytest.mark.parametrize(("scheme", "accent"), [("light", "#FFFF00"), ("dark", "#000033")])
def test_every_control_is_accessible_even_in_an_unreadable_brand_colour(
    visit, page, scheme, accent
):
    page.emulate_media(color_scheme=scheme)
    portal = visit(**RESTAURANT | {"branding": {"accent_color": accent}})
    portal.box("name").fill("Lipa")
    portal.box("site").fill("nemám web")
    portal.box("story").fill("Since 2014.")
    portal.pick("wines", file("wines.pdf", samples.pdf()))
    portal.expect("wines", "sent")
    portal.expect("story", "saved")

    portal.check_screen()
    page.set_viewport_size({"width": 1280, "height": 800})
    portal.check_screen()


def test_markup_anywhere_shows_as_text_and_long_words_wrap(visit, page):
    schema = {"properties": {"a": {"title": MARKUP, "description": MARKUP, "enum": [MARKUP]}}}
    items = [
        item("one", "select", label=MARKUP, help=MARKUP, options=[{"value": "a", "label": MARKUP}]),
        item("two", "structured", label="W" * 200, schema=schema),
        item("three", "file"),
    ]
    portal = visit(items, project_name=MARKUP, client_brief=MARKUP)
    portal.pick("three", file("<i>" + "w" * 100 + ".txt", b"text"))
    portal.expect("three", "sent")

    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    expect(portal.card("one").get_by_text(MARKUP)).to_have_count(3)
    expect(portal.card("two").get_by_text(MARKUP)).to_have_count(3)
    expect(page.locator("img, i")).to_have_count(0)
    portal.check_screen()


def test_a_preview_shows_what_it_is_given_and_calls_no_api(visit, page, local):
    portal = visit([item("name"), item("logo", "image")])
    view = local.portal(portal.url).get("/v1/portal").json()
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.evaluate(FRAME, view)
    portal.page = page.frame_locator("iframe")

    portal.box("name").fill("Lipa")
    portal.box("name").press("Enter")
    portal.pick("logo", file("logo.png", samples.png()))

    for key in ("name", "logo"):
        expect(portal.error(key)).to_have_text(portal.words("preview"))
    assert [url for url in asked if "/v1/" in url] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_form_of_a_counts_category_is_the_one_that_gettext_would_pick(language):
    forms, category_of = strings(language)["left"], Locale(language).plural_form
    for count in range(1, 126):
        counted = PHRASES["left"]._replace(number=count, values={"count": count})
        if translate(counted, language) != str(counted) or language == "en":
            assert forms[category_of(count)].format(count=count) == translate(counted, language)


def test_every_phrase_that_the_page_names_exists():
    sources = (Path(__file__).parents[2] / "web/portal").glob("*.js")
    named = {name for js in sources for name in re.findall(r'\bt\("(\w+)"', js.read_text())}
    assert named
    assert named <= PHRASES.keys()
