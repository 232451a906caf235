"""Web addresses, as people write them."""

import re
from ipaddress import IPv4Address, IPv6Address
from urllib.parse import quote, urlsplit

from chalicelib.domain.checks.text import Unfit
from chalicelib.domain.checks.wording import NOT_A_WEB_ADDRESS

_LONGEST = 8000
# No user name fits before the host, so an e-mail address or a link with a password is refused.
_ADDRESS = re.compile(
    r"(?:(?P<scheme>https?)(?::/{0,3}|//)|//)?"
    r"(?P<host>[^\s/?#:@\[\]]{1,253}|\[[0-9a-f:.]+\])(?P<port>:[0-9]{1,5})?"
    r"(?P<rest>[/?#][^\s<>\\]*)?",
    re.IGNORECASE,
)
_DOMAIN = re.compile(rb"(?:[a-z0-9_](?:[a-z0-9_-]*[a-z0-9])?\.)+(?:[a-z]{2,}|xn--[a-z0-9-]+)")


def web_address(typed: str) -> str:
    found = len(typed) <= _LONGEST and _ADDRESS.fullmatch(typed.strip('<>"„“”'))
    if not found or int((found["port"] or ":0")[1:]) > 65535:
        raise Unfit(NOT_A_WEB_ADDRESS)
    scheme, host, port, rest = found.groups("")
    host = host.lower().rstrip(".")
    if not (_is_domain(host) or (scheme and _is_ip_address(host))):
        raise Unfit(NOT_A_WEB_ADDRESS)
    return f"{scheme.lower() or 'https'}://{host}{port}{rest}"


def as_uri(address: str) -> str:
    """The same address as a URI, which has no room for accents."""
    host = urlsplit(address).hostname or ""
    return quote(address.replace(host, host.encode("idna").decode(), 1), safe="%/:?#[]@!$&'()*+,;=")


def _is_domain(host: str) -> bool:
    try:
        return bool(_DOMAIN.fullmatch(host.encode("idna")))
    except UnicodeError:
        return False


def _is_ip_address(host: str) -> bool:
    kind = IPv6Address if host.startswith("[") else IPv4Address
    try:
        kind(host.strip("[]"))
    except ValueError:
        return False
    return True
