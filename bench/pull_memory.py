"""Peak memory of `handin pull` for one file: `python -m bench.pull_memory [MB]`. Linux only."""

import hashlib
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.harness import running

# A process's peak counts from before its exec, so pull is started from a small one.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=sys.stderr)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def hand_in(handin, size):
    """Upload random bytes as a client would. Returns the intake's id and their digest."""
    item = {"key": "video", "type": "file", "label": "Video", "constraints": {"max_bytes": size}}
    intake, digest = handin.create([item]), hashlib.sha256()
    portal, uploads = handin.portal(intake["portal_url"]), "/v1/portal/items/video/uploads"
    upload = portal.post(uploads, json={"filename": "video.bin", "size": size}).json()
    for part, start in zip(upload["parts"], range(0, size, upload["part_size"]), strict=True):
        content = os.urandom(min(upload["part_size"], size - start))
        digest.update(content)
        handin.anonymous.put(part["url"], content=content).raise_for_status()
    portal.post(f"{uploads}/{upload['upload_id']}/complete").raise_for_status()
    return intake["intake_id"], digest.digest()


def main(megabytes):
    with TemporaryDirectory() as data, TemporaryDirectory() as to, running(Path(data)) as handin:
        intake_id, digest = hand_in(handin, megabytes * 10**6)
        env = os.environ | {"HANDIN_BASE_URL": handin.base_url, "HANDIN_API_KEY": handin.token()}
        pull = [sys.executable, "-m", "infra", "pull", intake_id, "--to", to]
        started = time.monotonic()
        kibibytes = int(subprocess.check_output([sys.executable, "-c", MEASURE, *pull], env=env))
        seconds = time.monotonic() - started
        with Path(to, "files/video/video.bin").open("rb") as file:
            assert hashlib.file_digest(file, "sha256").digest() == digest
    print(f"{megabytes} MB in {seconds:.1f} s; peak memory {kibibytes * 1024 / 10**6:.0f} MB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 500)
