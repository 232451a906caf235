"""What `handin serve` refuses to start with. Nothing here opens a connection."""

import pytest

from infra.errors import CannotStart
from infra.local.config import read_config
from infra.local.server import bind

PUBLIC = "https://handin.studio.example"
OUTSIDE = {"HANDIN_SMTP_URL": "smtp://me:pw@relay.example", "HANDIN_MAIL_FROM": "a@studio.example"}


@pytest.mark.parametrize("host", ["127.0.0.1:8000", "localhost", "[::1]:8000", "my.localhost"])
def test_loopback_links_are_not_mailed_through_an_outside_relay(host):
    with pytest.raises(CannotStart, match="opens only on this machine"):
        read_config(f"http://{host}", OUTSIDE)


@pytest.mark.parametrize(
    ("given", "origin"),
    [
        ("HTTPS://Handin.Studio.Example:443/", PUBLIC),
        ("http://pekárna.example:8000", "http://xn--pekrna-rta.example:8000"),
    ],
)
def test_the_base_url_is_spelled_as_a_browser_spells_an_origin(given, origin):
    assert read_config(given, OUTSIDE).settings.base_url == origin


@pytest.mark.parametrize("url", ["studio.example", f"{PUBLIC}/x", "http://0.0.0.0:1", "http://a:b"])
def test_a_base_url_that_makes_no_link_is_refused(url):
    with pytest.raises(CannotStart, match="--base-url"):
        read_config(url, {})


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("HANDIN_SMTP_URL", "relay.example:587"),
        ("HANDIN_SMTP_URL", "smtp://me:hunter2/x@relay.example"),
        ("HANDIN_SMTP_URL", "smtp://me:hunter2%C5%BE@relay.example"),
        ("HANDIN_MAIL_FROM", ""),
        ("HANDIN_MAIL_FROM", "Studio <a@studio.example>"),
        ("HANDIN_PRIVATE_NETWORKS", "office"),
    ],
)
def test_a_wrong_setting_is_named_and_no_password_is_repeated(name, value):
    with pytest.raises(CannotStart, match=name) as refused:
        read_config(PUBLIC, {**OUTSIDE, name: value})
    assert "hunter2" not in str(refused.value)


def test_a_port_in_use_is_named():
    with bind("127.0.0.1", 0) as taken, pytest.raises(CannotStart, match="--port"):
        bind("127.0.0.1", taken.getsockname()[1])
