"""Which addresses a URL may lead to: public ones over HTTPS, and the operator's own networks."""

import re
import socket
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from chalicelib.domain.webhooks import Trouble

Address = IPv4Address | IPv6Address

PORTS = {"https": 443, "http": 80}
GLOBAL_UNICAST = ip_network("2000::/3")
NAT64 = ip_network("64:ff9b::/96")
# Listed here, because what `ipaddress` calls global differs between releases of Python.
NOT_PUBLIC = [
    ip_network(network)
    for network in (
        *("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10"),  # private, carriers'
        *("0.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16"),  # this host and its link
        *("192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24", "198.18.0.0/15"),  # examples, tests
        *("192.0.0.0/24", "192.88.99.0/24", "224.0.0.0/3"),  # protocols, multicast, reserved
        *("2001::/23", "2002::/16"),  # Teredo and 6to4 tunnel to any IPv4 address
        *("2001:db8::/32", "3fff::/20"),  # examples
    )
]


class Unreachable(Exception):
    def __init__(self, trouble: Trouble) -> None:
        super().__init__(trouble)
        self.trouble = trouble


class Target(NamedTuple):
    secure: bool
    host: str
    port: int
    path: str


def parse(url: str) -> Target:
    """Raises `ValueError` with a sentence for whoever gave the URL."""
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna").decode()
        port = PORTS[parts.scheme] if parts.port is None else parts.port
    except (ValueError, KeyError):
        host, port = "", 0
    well_formed = re.fullmatch(r"[\w.:-]{1,253}", host) and not re.search(r"[\s\x00-\x1f\\]", url)
    if not well_formed or not port or parts.scheme not in PORTS:
        raise ValueError("Use a full address, such as https://example.com/hooks/handin")
    if "@" in parts.netloc:
        raise ValueError("Leave the user name and password out. Each request is signed")
    path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    return Target(parts.scheme == "https", host, port, quote(path, safe="%/?:@!$&'()*+,;=[]"))


def allowed_addresses(
    target: Target, private_networks: Sequence[str], seconds: float
) -> list[Address]:
    """Connect to these and never to the name, which could resolve otherwise a second time."""
    own = [ip_network(network, strict=False) for network in private_networks]
    allowed = [
        address
        for address in map(_unmapped, _resolve_within(target.host, seconds))
        if any(address in network for network in own) or (target.secure and is_public(address))
    ]
    if not allowed:
        raise Unreachable("address_refused")
    return allowed


def is_public(address: Address) -> bool:
    if address in NAT64:
        return is_public(IPv4Address(address.packed[-4:]))
    routed = address.version == 4 or address in GLOBAL_UNICAST
    return routed and not any(address in network for network in NOT_PUBLIC)


def resolve(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def _resolve_within(host: str, seconds: float) -> list[Address]:
    resolver = ThreadPoolExecutor(1)  # The system's resolver takes no time-out.
    try:
        return [ip_address(found) for found in resolver.submit(resolve, host).result(seconds)]
    except OSError:
        raise Unreachable("no_such_host") from None
    finally:
        resolver.shutdown(wait=False)


def _unmapped(address: Address) -> Address:
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
