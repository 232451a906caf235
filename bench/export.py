"""Time and peak memory of building one large ZIP. Linux: `python -m bench.export [GiB]`."""

import io
import multiprocessing
import os
import re
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from chalicelib.runtime import real_time
from chalicelib.services import jobs
from chalicelib.store.address import Address
from infra.local.installation import install
from infra.local.machine import operator_runtime
from tests.support.harness import running
from tests.support.story import MENU, Story, ok


def upload(story, size):
    uploads = "/v1/portal/items/menu/uploads"
    begun = ok(story.portal.post(uploads, json={"filename": "footage.bin", "size": size}))
    noise = os.urandom(begun["part_size"])
    for index, part in enumerate(begun["parts"]):
        content = noise[: size - index * len(noise)]
        story.handin.anonymous.put(part["url"], content=content).raise_for_status()
    ok(story.portal.post(f"{uploads}/{begun['upload_id']}/complete"))


def build(folder):
    """In a process of its own, so that the peak is the job's."""
    with operator_runtime(folder) as (runtime, _):
        [key] = [key for _, key in jobs.due(runtime, "jobs", runtime.now()) if "export" in key.sort]
        before, began = peak_mib(), time.monotonic()
        jobs.run(runtime, key)
        print(f"{time.monotonic() - began:.1f} s; peak {peak_mib()} MiB, {before} MiB before it")


def peak_mib():
    return int(re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[1]) // 1024


def main(size):
    with tempfile.TemporaryDirectory() as name, running(Path(name), start=real_time()) as handin:
        install(handin.runtime, handin.folder)
        story = Story(handin, MENU | {"constraints": {"max_bytes": size}})
        upload(story, size)
        export = ok(handin.agent.post(f"{story.url}/exports"))
        worker = multiprocessing.get_context("spawn").Process(target=build, args=[handin.folder])
        worker.start()
        worker.join()
        stored = Address(handin.account_id, story.id).file_name(f"{export['id']}_1")
        with zipfile.ZipFile(io.BufferedReader(handin.runtime.files.open(stored))) as packed:
            assert packed.testzip() is None
            print(f"{packed.getinfo('files/menu/footage.bin').file_size} bytes, checksums right")


if __name__ == "__main__":
    main(int(float(sys.argv[1] if sys.argv[1:] else 2) * 2**30))
