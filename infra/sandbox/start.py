"""Starts a sandbox on a data folder and writes sandbox.json."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from infra.errors import CannotStart
from infra.local import installation
from infra.local.disk import claimed, write_whole
from infra.local.runner import JobRunner
from infra.local.server import bind
from infra.sandbox.accounts import Credentials, seed
from infra.sandbox.aws import running_moto
from infra.sandbox.backends import on_moto, on_this_machine
from infra.sandbox.instance import Sandbox


@contextmanager
def running_sandbox(folder: Path, port: int, start: datetime, moto: bool) -> Iterator[Sandbox]:
    if (folder / installation.FILE).exists():
        raise CannotStart(f"{folder} holds the data of `handin serve`. Choose another with --data.")
    with ExitStack() as stack:
        stack.enter_context(claimed(folder))
        (folder / "sandbox.json").unlink(missing_ok=True)  # its presence says that we answer
        listener = stack.enter_context(bind("127.0.0.1", port))
        # moto forgets everything on a restart, so the clock, mail and keys have to go with it.
        state = Path(stack.enter_context(TemporaryDirectory())) if moto else folder
        sandbox = Sandbox(state, start, JobRunner)
        if moto:
            stack.enter_context(on_moto(sandbox, listener, stack.enter_context(running_moto())))
        else:
            stack.enter_context(on_this_machine(sandbox, listener, state))
        credentials = _credentials(sandbox, state / installation.SANDBOX_FILE)
        sandbox.move()  # whatever the last run left undone
        write_whole(folder / "sandbox.json", msgspec.json.format(msgspec.json.encode(credentials)))
        yield sandbox


def _credentials(sandbox: Sandbox, path: Path) -> Credentials:
    if not path.exists():
        write_whole(path, msgspec.json.encode(seed(sandbox.runtime)))
    kept = msgspec.json.decode(path.read_bytes(), type=Credentials)
    return msgspec.structs.replace(kept, base_url=sandbox.runtime.settings.base_url)
