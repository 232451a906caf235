import logging

import pytest

from infra.doctor import outside


@pytest.fixture(autouse=True)
def dns(monkeypatch):
    """A resolver that knows only what a test tells it: `dns[name, kind] = [records]`."""
    known = {}
    monkeypatch.setattr(outside, "lookup", lambda name, kind: known.get((name, kind), []))
    return known


@pytest.fixture(autouse=True)
def _loopback_only(monkeypatch):
    """Any other address is taken to be a Handin that answers."""
    real = outside.status_of
    monkeypatch.setattr(
        outside, "status_of", lambda url: real(url) if url.startswith("http://127.") else 401
    )


@pytest.fixture(autouse=True)
def _keep_logging(monkeypatch):
    """Commands set up logging for a process of their own."""
    monkeypatch.setattr(logging.root, "handlers", [])
