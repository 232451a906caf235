"""`handin sandbox`"""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

from chalicelib.runtime import real_time
from infra.commands.foreground import in_foreground, wait_for_stop

DEFAULT_FOLDER = Path("handin-sandbox")


def _moment(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise typer.BadParameter("Write it like 2030-01-31T09:00:00Z.") from None
    return moment.replace(tzinfo=moment.tzinfo or UTC)


def sandbox(
    data: Annotated[
        Path, typer.Option(metavar="DIR", help="Holds the data and sandbox.json.")
    ] = DEFAULT_FOLDER,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8001,
    start: Annotated[
        datetime | None,
        typer.Option(parser=_moment, metavar="ISO", help="What a new clock reads. Default: now."),
    ] = None,
    backend: Annotated[
        Literal["local", "moto"], typer.Option(help="moto runs the AWS adapters and keeps nothing.")
    ] = "local",
) -> None:
    """Run a practice instance that sends no mail and whose clock stands still until moved."""
    from infra.sandbox.start import running_sandbox

    start = start or real_time()
    with in_foreground(), running_sandbox(data, port, start, backend == "moto") as running:
        typer.echo(f"The sandbox answers at {running.runtime.settings.base_url}")
        typer.echo(f"Its clock reads {running.clock.now().isoformat()}")
        typer.echo(f"Keys and sign-ins are in {data / 'sandbox.json'}")
        wait_for_stop()
