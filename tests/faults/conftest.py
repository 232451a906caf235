import pytest

from tests.support.emulator import running_ministack


@pytest.fixture(scope="module")
def ministack(tmp_path_factory):
    with running_ministack(tmp_path_factory.mktemp("ministack")) as emulator:
        yield emulator
