"""ministack, an AWS emulator that unlike moto stays right when calls overlap."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager

from infra.sandbox.aws import Moto, point_aws_at
from tests.support.processes import eventually


@contextmanager
def running_ministack(folder):
    """Yields what `harness.running` takes in moto's place. Every AWS client then talks to it.

    It listens on loopback alone, and is kept from Docker.
    """
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    with (
        _aws_at(url),
        (folder / "log").open("w") as log,
        subprocess.Popen(
            [sys.executable, "-m", "ministack"],
            env=os.environ | _settings(folder, port),
            stdout=log,
            stderr=log,
        ) as process,
    ):
        try:
            eventually(lambda: _listens(port))
            yield Moto(url)
        finally:
            process.kill()


def _settings(folder, port):
    return {
        "AUTH": "true",
        "BIND_HOST": "127.0.0.1",
        "GATEWAY_PORT": str(port),
        "MINISTACK_REGION": os.environ["AWS_DEFAULT_REGION"],
        "SFTP_ENABLED": "0",
        "IOT_MTLS_ENABLED": "0",
        "DOCKER_HOST": f"unix://{folder}/no-docker",
        "TMPDIR": str(folder),
    }


@contextmanager
def _aws_at(url):
    before = os.environ.get("AWS_ENDPOINT_URL", url)
    point_aws_at(url)
    try:
        yield
    finally:
        point_aws_at(before)


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
