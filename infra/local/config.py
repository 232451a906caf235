"""What `handin serve` was told, checked before anything starts."""

from collections.abc import Mapping
from ipaddress import ip_network
from typing import NamedTuple
from urllib.parse import urlsplit

from email_validator import EmailNotValidError, validate_email

from chalicelib.runtime import Settings
from infra.errors import CannotStart
from infra.local.server import is_loopback
from infra.local.smtp import Relay

KEPT_MAIL_FROM = "handin@handin.localhost"
EVERY_ADDRESS = ("0.0.0.0", "::")
USUAL_PORTS = {"http": 80, "https": 443}


class Config(NamedTuple):
    settings: Settings
    relay: Relay | None


def read_config(base_url: str, environment: Mapping[str, str]) -> Config:
    url = environment.get("HANDIN_SMTP_URL")
    relay = Relay.from_url(url) if url else None
    settings = Settings(
        base_url=_origin(base_url),
        mail_from=_sender(environment.get("HANDIN_MAIL_FROM", "")) if relay else KEPT_MAIL_FROM,
        mail_leaves=relay is not None,
        private_networks=_networks(environment.get("HANDIN_PRIVATE_NETWORKS", "")),
    )
    _require_usable_links(settings.base_url, relay)
    return Config(settings, relay)


def _origin(url: str) -> str:
    """Spelled as a browser spells its Origin header, to which it is compared."""
    refusal = CannotStart("--base-url must look like https://handin.example.com, with no path.")
    try:
        parts = urlsplit(url.lower().removesuffix("/"))
        usual, port = USUAL_PORTS[parts.scheme], parts.port
        address = parts.netloc.encode("idna").decode()
    except (KeyError, ValueError):
        raise refusal from None
    if not parts.hostname or parts.username or parts.path or parts.query or parts.fragment:
        raise refusal
    return f"{parts.scheme}://{address.removesuffix(f':{port}') if port == usual else address}"


def _sender(address: str) -> str:
    try:
        return str(
            validate_email(address, check_deliverability=False, allow_smtputf8=False).ascii_email
        )
    except EmailNotValidError:
        raise CannotStart(
            "With a mail relay, HANDIN_MAIL_FROM must be a plain address, like hello@example.com."
        ) from None


def _networks(text: str) -> tuple[str, ...]:
    try:
        return tuple(str(ip_network(cidr)) for cidr in text.replace(",", " ").split())
    except ValueError as error:
        raise CannotStart(f"HANDIN_PRIVATE_NETWORKS takes CIDRs: {error}.") from None


def _require_usable_links(base_url: str, relay: Relay | None) -> None:
    host = str(urlsplit(base_url).hostname)
    advice = "Give --base-url the address at which clients reach this server."
    if host in EVERY_ADDRESS:
        raise CannotStart(f"Links cannot point at {host}. {advice}")
    if relay and is_loopback(host) and not is_loopback(relay.host):
        raise CannotStart(
            f"Mail would leave through {relay.host} with links to {base_url},"
            f" which opens only on this machine. {advice}"
        )
