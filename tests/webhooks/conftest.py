import socket

import pytest

from chalicelib.adapters.http import targets
from tests.webhooks.receiver import receiving


@pytest.fixture
def receiver():
    with receiving() as running:
        yield running


@pytest.fixture
def names(monkeypatch):
    """A resolver that knows what a test tells it: `names[host] = [addresses]`."""
    known, otherwise = {}, targets.resolve
    monkeypatch.setattr(targets, "resolve", lambda host: known.get(host) or otherwise(host))
    return known


@pytest.fixture(autouse=True)
def _loopback_only(monkeypatch):
    """Even with a broken guard, these tests connect nowhere else."""
    connect, strays = socket.create_connection, []

    def checked(address, *args, **kwargs):
        if not address[0].startswith("127."):
            strays.append(address)
            raise ConnectionRefusedError
        return connect(address, *args, **kwargs)

    monkeypatch.setattr(socket, "create_connection", checked)
    yield
    assert not strays
