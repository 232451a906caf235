"""ministack, which unlike moto can create nearly the whole template, and run its functions."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager

from infra.sandbox.aws import point_aws_at
from infra.template import build_template
from tests.support.processes import eventually

UNKNOWN = {
    "AWS::CloudFront::Function",
    "AWS::CloudFront::OriginAccessControl",
    "AWS::CloudFront::ResponseHeadersPolicy",
}


def emulated_template():
    """The real one, with three resources made inert and the method ANY spelled out."""
    template = build_template()
    for resource in template["Resources"].values():
        if resource["Type"] in UNKNOWN:
            resource["Type"] = "AWS::CloudFormation::WaitConditionHandle"
    for path in template["Resources"]["RestApi"]["Properties"]["Body"]["paths"].values():
        path |= dict.fromkeys(["get", "post"], path.pop("x-amazon-apigateway-any-method"))
    return template


@contextmanager
def running_ministack(folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    before, url = os.environ["AWS_ENDPOINT_URL"], f"http://127.0.0.1:{port}"
    point_aws_at(url)
    settings = {
        "BIND_HOST": "127.0.0.1",
        "GATEWAY_PORT": str(port),
        "MINISTACK_REGION": os.environ["AWS_DEFAULT_REGION"],
        "SFTP_ENABLED": "0",
        "IOT_MTLS_ENABLED": "0",
        "DOCKER_HOST": f"unix://{folder}/no-docker",
        "TMPDIR": str(folder),
    }
    command = [sys.executable, "-m", "ministack"]
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, env=os.environ | settings, stdout=log, stderr=log) as process,
    ):
        try:
            eventually(lambda: _listens(port))
            yield url
        finally:
            process.kill()
            point_aws_at(before)


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
