import socket
import ssl
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import IPv4Address, IPv6Address
from threading import Event

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from hypothesis import given, settings
from hypothesis import strategies as st

from chalicelib.adapters.http import posting, targets
from chalicelib.adapters.http.targets import Unreachable
from tests.webhooks.receiver import receiving

LOOPBACK = ["127.0.0.0/8"]
PUBLIC = "93.184.215.14"


def post(url, seconds=10):
    return posting.post(url, b"{}", {}, LOOPBACK, seconds)


def trouble(work, *arguments):
    with pytest.raises(Unreachable) as failure:
        work(*arguments)
    return failure.value.trouble


def allowed(url, networks=()):
    return [str(address) for address in targets.allowed_addresses(targets.parse(url), networks, 10)]


def trickle(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
    while True:
        handler.wfile.write(b"a")
        time.sleep(0.02)


@pytest.fixture
def secure(tmp_path, names, monkeypatch):
    """A receiver with a trusted certificate for hooks.example."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name, day = x509.Name.from_rfc4514_string("CN=hooks.example"), timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("hooks.example")]), False)
        .sign(key, hashes.SHA256())
    )
    pem, path = serialization.Encoding.PEM, tmp_path / "server.pem"
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    path.write_bytes(certificate.public_bytes(pem) + private)
    server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    server.load_cert_chain(path)
    monkeypatch.setenv("SSL_CERT_FILE", str(path))
    monkeypatch.setattr(posting, "trust", posting.trust.__wrapped__)
    names["hooks.example"] = names["other.example"] = ["127.0.0.1"]
    with receiving(server) as receiver:
        yield receiver


@pytest.mark.parametrize(
    "address",
    [
        *("0.0.0.0", "127.0.0.1", "10.1.2.3", "172.31.0.1", "192.168.1.1", "169.254.1.1"),
        *("100.64.0.1", "192.0.0.8", "198.18.0.1", "224.0.0.1", "255.255.255.255"),
        *("::", "::1", "fe80::1", "fe80::1%1", "fc00::1", "fec0::1", "ff02::1", "2001:db8::1"),
        *("::ffff:10.0.0.1", "::10.0.0.1", "::ffff:0:10.0.0.1", "64:ff9b::10.0.0.1"),
        *("64:ff9b:1::a00:1", "2002:a00:1::1", "2001:0:5db8:d70e::f5ff:fffe"),
    ],
)
def test_an_address_that_is_not_public_is_refused(names, address):
    names["hooks.example"] = [address]
    assert trouble(allowed, "https://hooks.example") == "address_refused"


def test_only_the_public_addresses_of_a_name_are_kept(names):
    names["hooks.example"] = ["10.0.0.1", PUBLIC, "2606:2800::1", "::1", "64:ff9b::5db8:d70e"]
    assert allowed("https://hooks.example") == [PUBLIC, "2606:2800::1", "64:ff9b::5db8:d70e"]


def test_plain_http_reaches_the_operators_networks_alone(names):
    names["hooks.example"] = [PUBLIC, "10.1.0.7", "10.2.0.7", "::ffff:10.1.0.8"]
    assert allowed("http://hooks.example", ["10.1.0.0/16"]) == ["10.1.0.7", "10.1.0.8"]


@settings(derandomize=True, deadline=None)
@given(st.ip_addresses(v=4))
def test_no_wrapping_makes_a_private_address_public(address: IPv4Address):
    if not address.is_global:
        forms = [f"::ffff:{address}", f"64:ff9b::{address}", 0x2002 << 112 | int(address) << 80]
        assert not any(map(targets.is_public, [address, *map(IPv6Address, forms)]))


@settings(derandomize=True, deadline=None)
@given(st.text("ab.:/@[]?#%\\ \r\n\x00é。1-", max_size=24))
def test_a_url_is_refused_or_safe_to_put_in_a_request(rest):
    with suppress(ValueError):
        target = targets.parse(f"https://{rest}")
        assert all("!" <= character <= "~" for character in target.host + target.path)
        assert 0 < target.port < 65536


def test_the_checked_address_is_the_one_connected_to(monkeypatch, receiver):
    answers = iter([["127.0.0.1"], ["127.0.0.2"]])
    monkeypatch.setattr(targets, "resolve", lambda host: next(answers))
    assert post(f"http://kavárna.example:{receiver.port}/čáp?a=%2F#top").status == 200
    [request] = receiver.requests
    assert request.headers["Host"] == f"xn--kavrna-rta.example:{receiver.port}"
    assert request.path == "/%C4%8D%C3%A1p?a=%2F"


def test_neither_a_redirect_nor_a_proxy_is_followed(receiver, monkeypatch):
    with receiving() as elsewhere:
        monkeypatch.setenv("http_proxy", elsewhere.url)
        monkeypatch.setenv("no_proxy", "")
        receiver.usual = lambda handler: handler.answer(307, Location=elsewhere.url)
        assert post(receiver.url).status == 307
    assert not elsewhere.requests


def test_https_checks_the_certificate_against_the_name(secure):
    assert post(f"https://hooks.example:{secure.port}/").status == 200
    assert trouble(post, f"https://other.example:{secure.port}/") == "tls"
    assert len(secure.requests) == 1


def test_a_trickle_cannot_outlast_the_deadline(receiver, secure):
    receiver.usual = secure.usual = trickle
    assert trouble(post, receiver.url, 0.3) == "timeout"
    assert trouble(post, f"https://hooks.example:{secure.port}/", 0.3) == "timeout"


def test_a_silent_server_or_resolver_cannot_outlast_the_deadline(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert trouble(post, f"https://127.0.0.1:{silent.getsockname()[1]}", 0.2) == "timeout"
    over = Event()
    monkeypatch.setattr(targets, "resolve", lambda host: over.wait(60))
    assert trouble(post, "https://hooks.example", 0.1) == "no_such_host"
    over.set()


def test_nonsense_and_closed_ports_are_failures_and_an_endless_body_is_not_read(receiver):
    receiver.replies = [
        lambda h: h.wfile.write(b"hello\r\n"),
        lambda h: h.answer(200) or trickle(h),
    ]
    assert trouble(post, receiver.url) == "no_connection"
    assert post(receiver.url).status == 200
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert trouble(post, f"http://127.0.0.1:{deaf.getsockname()[1]}") == "no_connection"
