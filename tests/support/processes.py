"""The `handin` command as a real process."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]


@contextmanager
def started(*arguments, until, through=(), **environment):
    """Yield the process once it has printed `until`. All that it printed is in `.output`."""
    with _launch(arguments, environment, through) as process:
        try:
            process.output = ""
            while until not in process.output:
                line = process.stdout.readline()
                assert line, f"The command ended early:\n{process.output}"
                process.output += line
            process.base_url = re.search(r"answers at (\S+)", process.output)[1]
            yield process
        finally:
            process.kill()


def refusal(*arguments, **environment):
    """What a command that must not start says."""
    with _launch(arguments, environment) as process:
        try:
            output, _ = process.communicate(timeout=60)
        finally:
            process.kill()
    assert process.returncode == 1, output
    assert "Traceback" not in output
    return output


def eventually(look):
    """Wait for another thread or process to make `look` return something."""
    deadline = time.monotonic() + 30
    while not (found := look()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return found


def _launch(arguments, environment, through=()):
    inherited = {name: value for name, value in os.environ.items() if "HANDIN_" not in name}
    return subprocess.Popen(
        [*through, sys.executable, "-m", "infra", *map(str, arguments)],
        cwd=ROOT,
        env=inherited | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
