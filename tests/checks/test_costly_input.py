import subprocess
import sys

import pytest

from tests.checks.costly import CASES


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory cap")
@pytest.mark.parametrize("name", CASES)
def test_costly_input_is_refused_under_a_memory_and_cpu_cap(name, pytestconfig):
    command = [sys.executable, "-m", "tests.checks.costly", name]
    run = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert run.stdout.startswith("refused:")
    assert CASES[name][1] in run.stdout
