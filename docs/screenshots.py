"""Writes the README's screenshots to docs/images: `python -m docs.screenshots`."""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from docs.example import OWNER, furnish
from tests.support.harness import running

IMAGES = Path(__file__).with_name("images")
DESKTOP = {"width": 1200, "height": 800}
PHONE = {"width": 390, "height": 800}
# The pages use the system's font, which on a build machine is rarely one that people have.
FONT = "document.body.style.fontFamily = 'Inter, system-ui'"


def main():
    IMAGES.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as folder,
        running(Path(folder)) as handin,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        intake_id, link = furnish(handin)
        page = browser.new_page(
            locale="en-GB", timezone_id="Europe/Prague", device_scale_factor=1.5
        )
        page.request.post(f"{handin.base_url}/v1/session", data=OWNER)
        dashboard = f"{handin.base_url}/dashboard/#/"
        shoot(page, "needs-you", dashboard)
        shoot(page, "intake", f"{dashboard}intakes/{intake_id}", scheme="dark")
        shoot(page, "portal", link)
        shoot(page, "portal-phone", link, PHONE)


def shoot(page, name, url, size=DESKTOP, scheme="light"):
    page.set_viewport_size(size)
    page.emulate_media(color_scheme=scheme)
    page.goto("about:blank")
    page.goto(url, wait_until="networkidle")
    page.evaluate(FONT)
    path = IMAGES / f"{name}.webp"
    Image.open(io.BytesIO(page.screenshot())).save(path, quality=88, method=6)
    print(f"{path.name}: {path.stat().st_size // 1000} KB")


if __name__ == "__main__":
    main()
