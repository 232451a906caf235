"""What every screen must pass."""

from axe_playwright_python.sync_playwright import Axe

WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]


def watch(page):
    """A list that gathers uncaught exceptions and console errors, CSP violations among them."""
    errors = []

    def note(message):
        # The browser logs each 4xx and each cut connection, which tests cause on purpose.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            errors.append(message.text)

    page.on("console", note)
    page.on("pageerror", lambda error: errors.append(str(error)))
    return errors


def assert_accessible(page):
    options = {"runOnly": WCAG, "resultTypes": ["violations"]}
    violations = Axe().run(page, options=options).response["violations"]
    found = [(rule["id"], node["html"]) for rule in violations for node in rule["nodes"]]
    assert not found, found


def assert_fits(page):
    """Nothing scrolls sideways on the narrowest phone."""
    size = page.viewport_size
    page.set_viewport_size({"width": 320, "height": 568})
    width = page.evaluate(
        "Math.max(...[...document.querySelectorAll('html, dialog')].map((box) => box.scrollWidth))"
    )
    page.set_viewport_size(size)
    assert width <= 320, f"The page is {width} px wide."
