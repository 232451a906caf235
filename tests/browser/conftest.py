import pytest

from tests.browser.checks import watch
from tests.browser.portal import Portal


@pytest.fixture
def visit(page, local):
    """Defines an intake and opens its portal. Any error in the page fails the test."""
    errors = watch(page)

    def open_portal(items, **fields):
        intake = local.create(items, **fields)
        language = fields.get("client", {}).get("language", "en")
        return Portal(page, local, intake, language).open()

    yield open_portal
    assert errors == []
