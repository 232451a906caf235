"""How a command logs, stops and fails."""

import logging
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

import typer

from chalicelib import logs
from infra.errors import CannotStart


@contextmanager
def in_foreground() -> Iterator[None]:
    """For a command that runs until it is stopped, and for which that is no failure."""
    with as_command(), suppress(KeyboardInterrupt):
        yield


@contextmanager
def as_command() -> Iterator[None]:
    """Ctrl-C and SIGTERM unwind the block. A refusal is one line, not a traceback."""
    logs.start(sys.stderr, logging.INFO if os.environ.get("HANDIN_LOG_ALL") else logging.WARNING)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except (CannotStart, OSError) as refusal:
        typer.echo(refusal, err=True)
        raise typer.Exit(1) from None


def wait_for_stop() -> NoReturn:
    while True:
        time.sleep(0.5)  # a signal that lands on another thread is only noticed between sleeps
