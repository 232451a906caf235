"""The contract of the key port, on a key file and KMS."""

import pytest

from chalicelib.domain.errors import Unavailable

PLAIN = bytes(range(32))


def test_a_wrapped_key_unwraps_for_its_own_purpose_alone(ports):
    wrapped = ports.keys.wrap("secrets", PLAIN)
    assert PLAIN not in wrapped
    assert ports.keys.unwrap("secrets", wrapped) == PLAIN
    with pytest.raises(Unavailable):
        ports.keys.unwrap("signing", wrapped)


def test_a_damaged_key_does_not_unwrap(ports):
    wrapped = ports.keys.wrap("signing", PLAIN)
    with pytest.raises(Unavailable):
        ports.keys.unwrap("signing", wrapped[:-1] + bytes([wrapped[-1] ^ 1]))
