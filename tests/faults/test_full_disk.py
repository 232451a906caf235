"""The one-machine server on a disk that fills up, and then has room again."""

import resource
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest

from tests.faults.machine import Ledger, Machine
from tests.faults.scale import scaled
from tests.support.processes import ROOT
from tests.support.story import MENU

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit and /proc")

MOUNT = 'mount -t tmpfs -o size=16m tmpfs "$0" && echo mounted && exec cat'
# Large enough for the server to spool it to the disk before any route sees it.
LARGE = b"A long menu.\n" * 250_000


class SmallDisk:
    """A real one, seen only by processes that join its namespace."""

    refusal = "disk is full"

    def __init__(self, folder, holder):
        joining = ["--user", "--mount", "--preserve-credentials", f"--wd={ROOT}"]
        through = ["nsenter", f"--target={holder.pid}", *joining]
        self.machine = Machine(folder / "data", through, TMPDIR=str(folder))
        self._ballast = Path(f"/proc/{holder.pid}/root{folder}/ballast")

    def fill(self, leaving):
        with suppress(OSError), self._ballast.open("ab", buffering=0) as ballast:
            while True:
                ballast.write(bytes(4096))
        with self._ballast.open("ab") as ballast:
            ballast.truncate(ballast.tell() - leaving)

    def clear(self):
        self._ballast.unlink()


class FileSizeLimit:
    """Writes fail as on a full disk, though with another error number."""

    refusal = "storage failed"

    def __init__(self, folder):
        self.machine = Machine(folder)

    def fill(self, leaving):
        self._limit(leaving)

    def clear(self):
        self._limit(resource.RLIM_INFINITY)

    def _limit(self, size):
        limits = size, resource.RLIM_INFINITY
        resource.prlimit(self.machine.process.pid, resource.RLIMIT_FSIZE, limits)


@pytest.fixture
def small_disk(tmp_path):
    if not (shutil.which("unshare") and shutil.which("nsenter")):
        pytest.skip("util-linux is not installed")
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", MOUNT, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("a tmpfs cannot be mounted here")
        yield SmallDisk(tmp_path, holder)


@pytest.fixture
def file_size_limit(tmp_path):
    return FileSizeLimit(tmp_path)


@contextmanager
def refused_by(disk):
    with pytest.raises(httpx.HTTPStatusError) as refused:
        yield
    reply = refused.value.response
    assert (reply.status_code, reply.json()["error"]) == (503, "unavailable")
    assert disk.refusal in reply.json()["message"]


def hand_in_until_refused(disk, ledger):
    with refused_by(disk):
        for _ in range(200):
            ledger.hand_in()


@pytest.mark.parametrize("kind", ["small_disk", "file_size_limit"])
def test_a_full_disk_is_named_loses_nothing_and_needs_no_restart(request, kind):
    disk = request.getfixturevalue(kind)
    machine, ledger = disk.machine, Ledger(disk.machine)
    with machine.running():
        for leaving in scaled([100_000], [700_000, 200_000, 50_000]):
            ledger.hand_in()
            disk.fill(leaving)
            hand_in_until_refused(disk, ledger)
            ledger.check_answers()
            disk.clear()
        ledger.hand_in(reveal=True)
    with machine.running():
        ledger.check_answers()
        ledger.check_secrets()


@pytest.mark.parametrize("kind", ["small_disk", "file_size_limit"])
def test_a_large_part_is_refused_in_words_and_can_be_sent_again(request, kind):
    disk = request.getfixturevalue(kind)
    with disk.machine.running() as machine:
        url, token = machine.create(MENU)
        disk.fill(leaving=2_000_000)
        with refused_by(disk):
            machine.upload(token, "menu", "menu.txt", LARGE)
        disk.clear()
        machine.call("POST", machine.upload(token, "menu", "menu.txt", LARGE), token=token)
        link = machine.call("GET", f"{url}/results")["results"]["menu"]["url"]
        assert machine.http.get(link, follow_redirects=True).content == LARGE


def test_the_server_starts_on_a_full_disk_and_answers_can_be_read(small_disk):
    machine, ledger = small_disk.machine, Ledger(small_disk.machine)
    with machine.running():
        ledger.hand_in()
        small_disk.fill(leaving=0)
        hand_in_until_refused(small_disk, ledger)
    with machine.running(machine.http.base_url.port):
        ledger.check_answers()
        assert machine.call("GET", f"{ledger.answers[0]}/results")["results"]["tagline"]
